import type { Path } from "../../model/json";
import { ProblemList } from "../../publish/ProblemList";
import { Calendar } from "./Calendar";
import { ListField } from "./collections";
import { FormHead } from "./FormHead";
import { TextField, ToggleField } from "./plainFields";
import { QuestionsField } from "./QuestionsField";
import { useForm } from "./scope";
import { ValueField } from "./ValueField";

const ZONES = Intl.supportedValuesOf("timeZone");

const SHORTCUTS = [
  ["Shift + drag", "Select several steps"],
  ["Ctrl + A", "Select all"],
  ["Ctrl + C, X, V", "Copy, cut, paste"],
  ["Ctrl + G", "Put the selection into a new scope"],
  ["Ctrl + Z, Y", "Undo and redo your own edits"],
  ["Tab, Enter", "Go to a step, select it"],
  ["Arrows, Delete", "Move or remove the selection"],
];

/** What is shown while no step is selected. */
export function FlowForm({ onShow }: { onShow: (path: Path) => void }) {
  const { problems } = useForm();
  return (
    <>
      <FormHead title="Flow" />
      <div className="fields">
        {problems.length > 0 && <ProblemList problems={problems} onShow={onShow} />}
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
        <ValueField
          name="priority"
          label="Priority"
          modes={["expression"]}
          placeholder="if vip then 10 else 0"
          hint="From -1000 to 1000. The tasks of an instance with a higher one go first."
        />
        <ListField name="index" title="Indexed for searches" item="Variable" blank="">
          {(index) => <TextField name={index} label="Name or path" placeholder="customer.id" keepsEmpty />}
        </ListField>
        <Calendar />
        <QuestionsField title="Form for starting by hand" hint="Its answers become the first variables." />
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
