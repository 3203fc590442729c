import { NEXT, TimeFields } from "../../builder/forms/sharedFields";

export const fields = (
  <>
    <TimeFields />
    {NEXT}
  </>
);
