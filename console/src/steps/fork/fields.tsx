import { ListField } from "../../builder/forms/collections";
import { StepField, TextField } from "../../builder/forms/plainFields";
import { Scope, useField } from "../../builder/forms/scope";
import { CONDITION, ValueField } from "../../builder/forms/ValueField";
import { isObject } from "../../model/json";
import { offersDefault } from "./kind";

/** It is written as the id of its first step until it has a condition. */
function Branch({ index }: { index: string }) {
  const isConditional = isObject(useField(index).value);
  return (
    <Scope path={[index]}>
      <StepField name={isConditional ? "next" : undefined} label="First step" />
      <ValueField name="when" label="Only when" modes={CONDITION} placeholder="always" />
      {isConditional && <TextField name="name" label="Name" />}
    </Scope>
  );
}

function Default() {
  return (
    offersDefault(useField().value) && <StepField name="default" label="Otherwise" hint="It runs if no branch does." />
  );
}

export const fields = (
  <>
    <ListField name="branches" title="Branches" item="Branch" blank="">
      {(index) => <Branch index={index} />}
    </ListField>
    <Default />
    <StepField
      name="join"
      label="Join"
      only="join"
      placeholder="None"
      hint="Where the branches meet again. Without one, each goes its own way."
    />
  </>
);
