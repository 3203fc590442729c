import { StepField, ToggleField } from "../../builder/forms/plainFields";
import { NEXT } from "../../builder/forms/sharedFields";

export const fields = (
  <>
    <StepField name="of" label="Take back" placeholder="The scope or flow that this is in" />
    <ToggleField name="together" label="All at once" hint="Otherwise one at a time, from the latest." />
    {NEXT}
  </>
);
