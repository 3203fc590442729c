import type { Path } from "../model/json";
import { placeOf } from "./places";

const MOST_SHOWN = 50;

interface Props {
  /** They do not keep it from being published. */
  areWarnings?: boolean;
  problems: { path: Path; message: string }[];
  /** Leads to the field. */
  onShow?: (path: Path) => void;
}

export function ProblemList({ areWarnings = false, problems, onShow }: Props) {
  return (
    <ul className={areWarnings ? "problems warnings" : "problems"} aria-label={areWarnings ? "Warnings" : "Problems"}>
      {problems.slice(0, MOST_SHOWN).map(({ path, message }, i) => (
        <li key={i}>
          {path.length > 0 &&
            (onShow ? (
              <button className="link place" onClick={() => onShow(path)}>
                {placeOf(path)}
              </button>
            ) : (
              <span className="place">{placeOf(path)}</span>
            ))}
          <p>{message}</p>
        </li>
      ))}
      {problems.length > MOST_SHOWN && <li>And {problems.length - MOST_SHOWN} more</li>}
    </ul>
  );
}
