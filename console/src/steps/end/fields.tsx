import { TextField, ToggleField } from "../../builder/forms/plainFields";

export const fields = (
  <>
    <ToggleField name="terminate" label="Also end all other paths" hint="Inside a scope, only those of that scope." />
    <TextField
      name="error"
      label="Fail with the error code"
      hint="Inside a scope, it is raised on the scope. Otherwise the instance fails, unless the flow catches it."
    />
  </>
);
