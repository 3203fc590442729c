import { ChevronRight } from "lucide-react";
import { useId, useState, type FocusEvent, type ReactNode } from "react";
import { isWithin, pathOf, pointerOf, type Json, type Path } from "../../model/json";
import { pathTo } from "../../model/parts";
import { Value } from "../../publish/Changes";
import { useField } from "./scope";

export interface FieldProps {
  name: string;
  label: string;
  hint?: string;
  placeholder?: string;
}

interface Described {
  id: string;
  "aria-invalid": boolean;
  "aria-describedby": string;
}

export interface FrameProps {
  label: string;
  path: Path;
  hint?: string;
  problems: string[];
  /** Why its text is not in the draft, and the way to be rid of that text. */
  unsaved?: { reason: string; discard: () => void };
  /** Its text is not in the draft yet, though nothing is wrong with it. */
  isBeingTyped?: boolean;
  /** What the draft has, if that is not what the field shows. */
  newer?: { value: Json | undefined };
  onCursor?: (isIn: boolean) => void;
  /** Beside the label. */
  tools?: ReactNode;
  children: (control: Described) => ReactNode;
}

/** A control with its label, its hint and its problems. */
export function Field({
  label,
  path,
  hint,
  problems,
  unsaved,
  isBeingTyped,
  newer,
  onCursor,
  tools,
  children,
}: FrameProps) {
  const id = useId();
  const isInvalid = problems.length > 0 || unsaved !== undefined;
  const reportCursor = ({ target, type }: FocusEvent) =>
    target instanceof HTMLButtonElement || onCursor?.(type === "focus");
  return (
    <div
      className={["field", isInvalid && "invalid", (unsaved ?? isBeingTyped) && "unsaved"].filter(Boolean).join(" ")}
      data-path={pointerOf(path)}
      onFocus={reportCursor}
      onBlur={reportCursor}
    >
      <div className="field-head">
        <label htmlFor={id}>{label}</label>
        {tools}
      </div>
      {children({ id, "aria-invalid": isInvalid, "aria-describedby": `${id}-notes` })}
      <div id={`${id}-notes`} className="notes">
        {unsaved ? (
          <p className="problem">
            Not saved. {unsaved.reason}{" "}
            <button className="link" onClick={unsaved.discard}>
              Discard this text
            </button>
          </p>
        ) : (
          <Problems messages={problems} />
        )}
        {newer && (
          <p className="newer" role="status">
            The draft now has <Value value={newer.value} />
          </p>
        )}
        {hint && <p className="hint">{hint}</p>}
      </div>
    </div>
  );
}

/** Puts the cursor into the field that has the path or, for a part, into its first field. */
export function focusField(path: Path): void {
  const fields = [...document.querySelectorAll<HTMLElement>("[data-path]")];
  const pathIn = ({ dataset }: HTMLElement) => pathOf(dataset.path ?? "");
  const field =
    fields.find((each) => isWithin(pathIn(each), path)) ?? fields.findLast((each) => isWithin(path, pathIn(each)));
  (field?.querySelector<HTMLElement>("input, select, textarea, .cm-content") ?? field)?.focus();
}

export function Problems({ messages }: { messages: string[] }) {
  return messages.map((message, i) => (
    <p key={i} className="problem">
      {message}
    </p>
  ));
}

/** Fields that most steps do without. It is open if one of `names` has a value, a problem or unsaved text. */
export function More({ title, names, children }: { title: string; names: string[]; children: ReactNode }) {
  const { value, path, form } = useField();
  const [wasUsed] = useState(() => names.some((name) => Object.hasOwn(Object(value) as object, name)));
  const hasProblem = [
    ...form.problems.map((problem) => problem.path),
    ...form.unread.map(({ key, field }) => pathTo(form.parts, key, field)),
  ].some((inner) => names.some((name) => isWithin(inner, [...path, name])));
  const [isOpen, setOpen] = useState(wasUsed);
  return (
    <details className="more" open={isOpen || hasProblem} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <ChevronRight /> {title}
      </summary>
      <div className="fields">{children}</div>
    </details>
  );
}
