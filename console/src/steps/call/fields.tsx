import { useQuery } from "@tanstack/react-query";
import { flowsQuery } from "../../api/queries";
import { More } from "../../builder/forms/Field";
import { NumberField, TextField } from "../../builder/forms/plainFields";
import { NEXT, result } from "../../builder/forms/sharedFields";
import { ANY_VALUE, KEY_VALUE, ValueField } from "../../builder/forms/ValueField";
import { DEFINITIONS } from "../schema";

const { as, parallelism } = DEFINITIONS.callStep.properties;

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
    {NEXT}
    <More title="Once for each item" names={["forEach", "as", "parallelism"]}>
      <ValueField name="forEach" label="List" modes={["expression", "data"]} />
      <TextField name="as" label="Variable for the item" placeholder={as.default} />
      <NumberField name="parallelism" label="Most at once" placeholder={String(parallelism.default)} />
    </More>
  </>
);
