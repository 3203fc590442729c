import { TextField } from "../../builder/forms/plainFields";
import { NEXT } from "../../builder/forms/sharedFields";

export const fields = (
  <>
    <TextField name="error" label="Error code" hint="If no scope or caller catches this code, nothing happens." />
    {NEXT}
  </>
);
