import { ChevronRight } from "lucide-react";
import { useId, useState, type ReactNode } from "react";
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

interface FrameProps {
  label: string;
  hint?: string;
  problems: string[];
  /** Beside the label. */
  tools?: ReactNode;
  children: (control: Described) => ReactNode;
}

/** A control with its label, its hint and its problems. */
export function Field({ label, hint, problems, tools, children }: FrameProps) {
  const id = useId();
  return (
    <div className={problems.length > 0 ? "field invalid" : "field"}>
      <div className="field-head">
        <label htmlFor={id}>{label}</label>
        {tools}
      </div>
      {children({ id, "aria-invalid": problems.length > 0, "aria-describedby": `${id}-notes` })}
      <div id={`${id}-notes`} className="notes">
        <Problems messages={problems} />
        {hint && <p className="hint">{hint}</p>}
      </div>
    </div>
  );
}

export function Problems({ messages }: { messages: string[] }) {
  return messages.map((message, i) => (
    <p key={i} className="problem">
      {message}
    </p>
  ));
}

/** Fields that most steps do without. It is open if one of `names` has a value or a problem. */
export function More({ title, names, children }: { title: string; names: string[]; children: ReactNode }) {
  const { value, path, form } = useField();
  const [wasUsed] = useState(() => names.some((name) => Object.hasOwn(Object(value) as object, name)));
  const hasProblem = form.problems.some(
    (problem) => path.every((name, i) => problem.path[i] === name) && names.includes(problem.path[path.length] ?? ""),
  );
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
