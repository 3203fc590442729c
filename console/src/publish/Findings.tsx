import { pathOf, type Path } from "../model/json";
import { count, list } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Changes } from "./Changes";
import { describeImpact, describeRenames } from "./impact";
import { ProblemList } from "./ProblemList";
import type { Review } from "./sources";

export function Differences({ review, hasUnsaved }: { review: Review; hasUnsaved: boolean }) {
  const { current, changes, authors, touches, isStale } = review;
  const by = authors.length > 0 ? ` by ${list(authors)}` : "";
  if (!current) return <p>This will be version 1{by && `,${by}`}. Its triggers take effect at once.</p>;
  if (changes.length === 0) {
    return (
      <p>
        {hasUnsaved ? "What is saved is the same as" : "Nothing differs from"} the current version, {current.version},
        but instances of earlier ones can be brought up to it.
      </p>
    );
  }
  return (
    <div>
      {isStale && (
        <Notice tone="warn">
          A version was published from elsewhere after this draft began. Some of this may undo it.
        </Notice>
      )}
      <h3>
        {count(changes.length, "change")}
        {by} <span className="muted">from version {current.version}</span>
      </h3>
      <Changes changes={changes} touches={touches} />
    </div>
  );
}

export function Effects({ review: { impact, details, inFlight, changes, flow } }: { review: Review }) {
  const points = [
    ...(impact.instances > 0 ? describeRenames(inFlight, changes, flow) : []),
    ...details.map(({ reason, instances }) => `${count(instances, "instance is", "instances are")} blocked: ${reason}`),
  ];
  return (
    <Notice tone={impact.dueNow + points.length > 0 ? "warn" : "info"}>
      <strong>{describeImpact(inFlight, impact)}</strong>
      {points.length > 0 && (
        <ul>
          {points.map((point) => (
            <li key={point}>{point}</li>
          ))}
        </ul>
      )}
    </Notice>
  );
}

interface FaultsProps {
  faults: { path: string; message: string }[];
  areWarnings?: boolean;
  onShow?: (path: Path) => void;
}

export function Faults({ faults, areWarnings = false, onShow }: FaultsProps) {
  const { length } = faults;
  return (
    <div role="alert" className="fields">
      <h3>
        {areWarnings
          ? count(length, "warning")
          : `${count(length, "problem keeps", "problems keep")} this from being published`}
      </h3>
      <ProblemList
        areWarnings={areWarnings}
        problems={faults.map(({ path, message }) => ({ path: pathOf(path), message }))}
        onShow={onShow}
      />
    </div>
  );
}
