import { use } from "react";
import { FormHead } from "./FormHead";
import { TextField, ToggleField } from "./plainFields";
import { FormContext, type PlacedProblem } from "./scope";
import { ownerOf } from "../problems";
import { START } from "../../model/flow";

const ZONES = Intl.supportedValuesOf("timeZone");
const MOST_PROBLEMS = 50;

const SHORTCUTS = [
  ["Shift + drag", "Select several steps"],
  ["Ctrl + A", "Select all"],
  ["Ctrl + C, X, V", "Copy, cut, paste"],
  ["Ctrl + Z, Y", "Undo and redo your own edits"],
  ["Tab, Enter", "Go to a step, select it"],
  ["Arrows, Delete", "Move or remove the selection"],
];

/** What is shown while no step is selected. */
export function FlowForm({ onSelect }: { onSelect: (id: string) => void }) {
  const { problems } = use(FormContext);
  return (
    <>
      <FormHead title="Flow" />
      <div className="fields">
        {problems.length > 0 && <ProblemList problems={problems} onSelect={onSelect} />}
        <TextField name="name" label="Name" />
        <TextField name="description" label="Description" lines={3} />
        <TextField
          name="timeZone"
          label="Time zone"
          placeholder="UTC"
          suggestions={ZONES}
          hint="For days, dates and schedules."
        />
        <ToggleField name="uniqueBusinessKey" label="One live instance for each business key" />
        <fieldset>
          <legend>Keys</legend>
          <dl className="shortcuts">
            {SHORTCUTS.map(([keys, effect]) => (
              <div key={keys}>
                <dt>{keys}</dt>
                <dd>{effect}</dd>
              </div>
            ))}
          </dl>
        </fieldset>
      </div>
    </>
  );
}

function ProblemList({ problems, onSelect }: { problems: PlacedProblem[]; onSelect: (id: string) => void }) {
  return (
    <ul className="problems" aria-label="Problems">
      {problems.slice(0, MOST_PROBLEMS).map((problem, i) => {
        const owner = ownerOf(problem);
        return (
          <li key={i}>
            {owner !== undefined && (
              <button className="link" onClick={() => onSelect(owner)}>
                {owner === START ? "Start" : owner}
              </button>
            )}{" "}
            {problem.message}
          </li>
        );
      })}
      {problems.length > MOST_PROBLEMS && <li>And {problems.length - MOST_PROBLEMS} more</li>}
    </ul>
  );
}
