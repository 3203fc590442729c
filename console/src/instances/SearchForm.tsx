import { Search, X } from "lucide-react";
import { Link } from "react-router";
import { refreshViews } from "../api/queries";
import { FlowSelect } from "../flows/FlowSelect";
import { IconButton } from "../ui/IconButton";
import { links } from "../ui/links";
import { AS_TYPED, useFilters, useTyped } from "../ui/useFilters";
import { filtersOf, STATES, typedValue, type Filters } from "./search";

const OPERATORS = { "": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥" };

const TICKED = [
  ["hasIncident", "With an incident"],
  ["held", "Held by a stop or a pause"],
] as const;

/** Every way of searching applies all that the form shows. */
export function SearchForm({ applied }: { applied: Filters }) {
  const address = useFilters();
  const [form, setForm] = useTyped(applied);
  function search(changes: Partial<Filters> = {}) {
    const wanted = filtersOf((name) => changes[name] ?? form[name]);
    setForm(wanted);
    address.set(wanted, AS_TYPED);
    refreshViews();
  }
  const typed = (name: keyof Filters, label: string, type = "text") => (
    <label>
      {label}
      <input type={type} value={form[name]} onChange={({ target }) => setForm({ ...form, [name]: target.value })} />
    </label>
  );
  return (
    <form
      className="search"
      role="search"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        search();
      }}
    >
      <div className="filters">
        <label>
          Flow
          <FlowSelect value={form.flow} onChange={(flow) => search({ flow })} />
        </label>
        <label>
          State
          <select value={form.state} onChange={({ target }) => search({ state: target.value })}>
            {Object.entries({ "": "Any", ...STATES }).map(([state, label]) => (
              <option key={state} value={state}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {typed("key", "Business key or id")}
        {typed("step", "At step")}
        {typed("passed", "Has passed")}
        {typed("variable", "Variable")}
        <label className="operator">
          Test
          <select value={form.op} onChange={({ target }) => setForm({ ...form, op: target.value })}>
            {Object.entries(OPERATORS).map(([op, sign]) => (
              <option key={op} value={op}>
                {sign}
              </option>
            ))}
          </select>
        </label>
        {typed("value", "The value")}
        {typed("since", "Started on or after", "date")}
        <button>
          <Search /> Search
        </button>
      </div>
      <div className="ticks">
        {TICKED.map(([name, label]) => (
          <label key={name} className="check">
            <input
              type="checkbox"
              checked={form[name] === "true"}
              onChange={({ target }) => search({ [name]: target.checked ? "true" : "" })}
            />
            {label}
          </label>
        ))}
        {applied.parent && (
          <span className="actions">
            <span>
              Called by <Link to={links.instance(applied.parent)}>{applied.parent}</Link>
            </span>
            <IconButton icon={X} label="Called by any instance" onClick={() => search({ parent: "" })} />
          </span>
        )}
        {applied.variable && typeof typedValue(applied.value) !== "string" && (
          <span className="hint">
            The search is for the JSON value {applied.value}, not for text.{" "}
            <button type="button" className="link" onClick={() => search({ value: JSON.stringify(applied.value) })}>
              Search for the text
            </button>
          </span>
        )}
      </div>
    </form>
  );
}
