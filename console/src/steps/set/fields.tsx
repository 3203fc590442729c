import { AddEntry, ListField, MapField } from "../../builder/forms/collections";
import { TextField } from "../../builder/forms/plainFields";
import { NEXT } from "../../builder/forms/sharedFields";
import { ANY_VALUE, ValueField } from "../../builder/forms/ValueField";

export const fields = (
  <>
    <MapField
      name="set"
      title="Set"
      item={() => "Variable"}
      adders={
        <AddEntry name="set" stem="variable">
          Add variable
        </AddEntry>
      }
    >
      {(name) => <ValueField name={name} label="Value" modes={ANY_VALUE} whenEmpty="" />}
    </MapField>
    <ListField name="unset" title="Remove" item="Removal" blank="">
      {(index) => <TextField name={index} label="Variable" keepsEmpty />}
    </ListField>
    {NEXT}
  </>
);
