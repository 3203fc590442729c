import { ToggleField } from "../../builder/forms/plainFields";
import { EVENT, NEXT } from "../../builder/forms/sharedFields";
import { ANY_VALUE, KEY_VALUE, ValueField } from "../../builder/forms/ValueField";

export const fields = (
  <>
    {EVENT}
    <ValueField name="key" label="Key" modes={KEY_VALUE} hint="By default the business key." />
    <ToggleField name="broadcast" label="Broadcast" hint="To all that wait for this type now, whatever their keys." />
    <ValueField name="data" label="Data" modes={ANY_VALUE} />
    {NEXT}
  </>
);
