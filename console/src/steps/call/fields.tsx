import { useQuery } from "@tanstack/react-query";
import { flowsQuery } from "../../api/queries";
import { More } from "../../builder/forms/Field";
import { TextField, ToggleField } from "../../builder/forms/plainFields";
import { LOOP, NEXT, result } from "../../builder/forms/sharedFields";
import { ANY_VALUE, KEY_VALUE, ValueField } from "../../builder/forms/ValueField";

function FlowField() {
  const keys = useQuery(flowsQuery).data?.map(({ key }) => key);
  return <TextField name="flow" label="Flow" suggestions={keys ?? []} />;
}

export const fields = (
  <>
    <FlowField />
    <ValueField
      name="input"
      label="Its variables"
      modes={["expression", "data"]}
      hint="By default all variables, or only the item."
    />
    <ValueField name="businessKey" label="Its business key" modes={KEY_VALUE} />
    <ValueField
      name="output"
      label="Result"
      modes={ANY_VALUE}
      hint="Over its final variables. By default all of them."
    />
    {result()}
    <ToggleField name="merge" label="Merge the result into the variables" hint="Each of its fields becomes one." />
    <ToggleField
      name="propagate"
      label="Take over its errors"
      hint="One that it does not catch is raised at this step."
    />
    {NEXT}
    <More title="Once for each item" names={["forEach", "as", "parallelism", "onError"]}>
      {LOOP}
    </More>
  </>
);
