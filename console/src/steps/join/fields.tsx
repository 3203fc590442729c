import { ChoiceField } from "../../builder/forms/plainFields";
import { NEXT } from "../../builder/forms/sharedFields";

export const fields = (
  <>
    <ChoiceField
      name="wait"
      label="Wait for"
      options={{ all: "All branches", any: "The first, and cancel the others" }}
    />
    {NEXT}
  </>
);
