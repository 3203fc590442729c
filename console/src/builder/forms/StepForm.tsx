import { Trash2 } from "lucide-react";
import { CATCH_KINDS } from "../../diagram/kinds";
import { addCatch, removeSteps, renameStep } from "../../model/commands";
import { causeOf, causesAllowedOn, typeOf } from "../../model/flow";
import { at } from "../../model/json";
import { STEP_KINDS, STEP_TYPES } from "../../steps/kinds";
import { DEFINITIONS, type StepType } from "../../steps/schema";
import { IconButton } from "../../ui/IconButton";
import { AddButton, ListField, MapField } from "./collections";
import { More, Problems } from "./Field";
import { FormHead } from "./FormHead";
import { NameField } from "./NameField";
import { ChoiceField, NumberField, StepField, TextField, ToggleField } from "./plainFields";
import { Scope, useField } from "./scope";
import { SINCE, TimeFields } from "./sharedFields";
import { fieldsFor } from "./stepFields";
import { DURATION, KEY_VALUE, ValueField } from "./ValueField";

const TYPE_OPTIONS = { "": "None", ...Object.fromEntries(STEP_TYPES.map((type) => [type, STEP_KINDS[type].label])) };

export function StepForm({ id, wasPublished }: { id: string; wasPublished: (id: string) => boolean }) {
  const { form, value, ownProblems } = useField("steps", id);
  const type = typeOf(value);
  return (
    <Scope path={["steps", id]}>
      <FormHead kind={type && STEP_KINDS[type]} title={type ? STEP_KINDS[type].label : "Step"}>
        <IconButton
          icon={Trash2}
          label="Remove this step"
          onClick={() => form.session.change((flow) => removeSteps(flow, [id]))}
        />
      </FormHead>
      <div className="fields">
        <Problems messages={ownProblems} />
        <div className="row top">
          <NameField label="Step id" isId rename={(flow, from, to) => renameStep(flow, from, to, wasPublished(from))} />
          <TextField name="name" label="Title" placeholder={id} />
        </div>
        {type ? fieldsFor(type) : <ChoiceField name="type" label="Type" options={TYPE_OPTIONS} />}
        {causesAllowedOn(type).length > 0 && <Catches step={id} type={type} />}
        <More title="Description and earlier ids" names={["description", "formerly"]}>
          <TextField name="description" label="Description" lines={3} />
          <ListField name="formerly" title="Instances at these ids migrate to this step" item="Earlier id" blank="">
            {(index) => <TextField name={index} label="Id" keepsEmpty />}
          </ListField>
        </More>
      </div>
    </Scope>
  );
}

function Catches({ step, type }: { step: string; type: StepType | undefined }) {
  const { form, value } = useField("catch");
  return (
    <MapField
      name="catch"
      title="Catches"
      ids
      item={(name) => CATCH_KINDS[causeOf(at(value, name))].label}
      adders={causesAllowedOn(type).map((cause) => (
        <AddButton key={cause} onClick={() => form.session.change((flow) => addCatch(flow, step, cause))}>
          {CATCH_KINDS[cause].label}
        </AddButton>
      ))}
    >
      {(name) => (
        <Scope path={[name]}>
          <CatchFields />
        </Scope>
      )}
    </MapField>
  );
}

function CatchFields() {
  const { value, ownProblems } = useField();
  const cause = causeOf(value);
  const repeats = at(value, "interrupt") === false || (at(value, "every") ?? at(value, "times")) !== undefined;
  return (
    <>
      <Problems messages={ownProblems} />
      {cause === "time" && <TimeFields />}
      {cause === "event" && <TextField name="event" label="Event type" keepsEmpty />}
      {cause === "error" && <TextField name="error" label="Error code" keepsEmpty hint="* stands for any other." />}
      {cause === "error" || cause === "failed" ? (
        <TextField name="result" label="Keep the cause in the variable" hint="It gets code, message, step and data." />
      ) : (
        <ToggleField name="interrupt" label="End the step" byDefault={DEFINITIONS.catch.properties.interrupt.default} />
      )}
      {cause === "time" && repeats && (
        <>
          <ValueField name="every" label="Repeat every" modes={DURATION} />
          <NumberField name="times" label="Times in all" placeholder="No limit" />
        </>
      )}
      <StepField name="next" label="Next step" />
      {cause === "event" && (
        <More title="Matching and data" names={["key", "since", "result"]}>
          <ValueField name="key" label="Key" modes={KEY_VALUE} hint="By default the business key." />
          <ChoiceField name="since" label="Take events" options={SINCE} />
          <TextField name="result" label="Keep the data in the variable" />
        </More>
      )}
    </>
  );
}
