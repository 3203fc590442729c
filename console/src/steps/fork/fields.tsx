import { ListField } from "../../builder/forms/collections";
import { StepField } from "../../builder/forms/plainFields";

export const fields = (
  <>
    <ListField name="branches" title="Branches" item="Branch" blank="">
      {(index) => <StepField name={index} label="First step" />}
    </ListField>
    <StepField name="join" label="Join" only="join" hint="Where the branches meet again." />
  </>
);
