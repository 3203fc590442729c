import { TextField, ToggleField } from "../../builder/forms/plainFields";

export const fields = (
  <>
    <ToggleField name="terminate" label="Also end all other paths" />
    <TextField name="error" label="Fail with the error code" hint="With one, the whole instance ends as failed." />
  </>
);
