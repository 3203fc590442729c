import { ListField } from "../../builder/forms/collections";
import { StepField, TextField } from "../../builder/forms/plainFields";
import { Scope } from "../../builder/forms/scope";
import { NEXT } from "../../builder/forms/sharedFields";
import { CONDITION, ValueField } from "../../builder/forms/ValueField";

export const fields = (
  <>
    <ListField name="cases" title="Cases" item="Case" blank={{}} ordered>
      {(index) => (
        <Scope path={[index]}>
          <TextField name="name" label="Name" />
          <ValueField name="when" label="When" modes={CONDITION} placeholder="total > 100" />
          {NEXT}
        </Scope>
      )}
    </ListField>
    <StepField name="default" label="Otherwise" hint="Without it, an incident opens when no case is true." />
  </>
);
