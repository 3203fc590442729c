import { AddEntry, MapField } from "../../builder/forms/collections";
import { More } from "../../builder/forms/Field";
import { StepField } from "../../builder/forms/plainFields";
import { LOOP, NEXT, result } from "../../builder/forms/sharedFields";
import { ANY_VALUE, CONDITION, ValueField } from "../../builder/forms/ValueField";

export const fields = (
  <>
    <StepField name="start" label="First step" />
    {NEXT}
    <MapField
      name="with"
      title="Its own variables"
      item={() => "Variable"}
      adders={
        <AddEntry name="with" stem="variable">
          Add variable
        </AddEntry>
      }
    >
      {(name) => <ValueField name={name} label="Value" modes={ANY_VALUE} whenEmpty="" />}
    </MapField>
    <More title="Once for each item" names={["forEach", "as", "parallelism", "onError", "until"]}>
      {LOOP}
      <ValueField name="until" label="End early when" modes={CONDITION} />
    </More>
    <More title="Result" names={["output", "result"]}>
      <ValueField name="output" label="Result" modes={ANY_VALUE} hint="Computed when the scope, or an item, ends." />
      {result()}
    </More>
  </>
);
