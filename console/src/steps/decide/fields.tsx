import { ListField } from "../../builder/forms/collections";
import { ChoiceField, TextField } from "../../builder/forms/plainFields";
import { Scope, useField } from "../../builder/forms/scope";
import { NEXT, result } from "../../builder/forms/sharedFields";
import { ValueField } from "../../builder/forms/ValueField";
import { columnsOf } from "../../model/columns";
import { at } from "../../model/json";

const HITS = {
  first: "The first",
  unique: "The only one",
  any: "Any, as all must agree",
  priority: "The one with the highest priority",
  collect: "All, as a list",
  "rule-order": "All, in the table's order",
  "output-order": "All, by priority",
  sum: "The sum of their output",
  min: "The least output",
  max: "The greatest output",
  count: "The number of different outputs",
};

function Priorities() {
  const { value } = useField();
  const hit = at(value, "hit");
  return (
    (hit === "priority" || hit === "output-order" || at(value, "priorities") !== undefined) && (
      <ListField name="priorities" title="Priorities" item="Priority" blank={{}} ordered>
        {(index) => (
          <Scope path={[index]}>
            <TextField name="output" label="Output" suggestions={columnsOf(value)?.outputs} />
            <ValueField
              name="values"
              label="Its values, from the highest"
              modes={["data"]}
              placeholder="[decline, refer, accept]"
            />
          </Scope>
        )}
      </ListField>
    )
  );
}

// The table itself is too wide for the form, and has a panel of its own.
export const fields = (
  <>
    <ChoiceField name="hit" label="Of the rules that match, take" options={HITS} />
    {result("Without one, each output becomes a variable.")}
    {NEXT}
    <Priorities />
  </>
);
