import { CATCH_KINDS } from "../../diagram/kinds";
import { addCatch } from "../../model/commands";
import { catcherOf, causeOf, causesAllowedOn, START } from "../../model/flow";
import { at } from "../../model/json";
import { allowsCatch, DEFINITIONS, type StepType } from "../../steps/schema";
import { AddButton, MapField } from "./collections";
import { More, Problems } from "./Field";
import { ChoiceField, NumberField, StepField, TextField, ToggleField } from "./plainFields";
import { Scope, useField } from "./scope";
import { SINCE, TimeFields } from "./sharedFields";
import { CONDITION, DURATION, KEY_VALUE, ValueField } from "./ValueField";

/** Those of a step or, for the start, of the whole flow. */
export function Catches({ step }: { step: string }) {
  const { form, value } = useField("catch");
  const type = catcherOf(form.flow, step);
  if (causesAllowedOn(type).length === 0) return null;
  return (
    <MapField
      name="catch"
      title={step === START ? "Catches of the whole flow" : "Catches"}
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
          <CatchFields type={type} isOfFlow={step === START} />
        </Scope>
      )}
    </MapField>
  );
}

function CatchFields({ type, isOfFlow }: { type: StepType | undefined; isOfFlow: boolean }) {
  const ending = isOfFlow ? "End all paths" : type === "scope" ? "End all in the scope" : "End the step";
  const { value, ownProblems } = useField();
  const cause = causeOf(value);
  const isError = cause === "error" || cause === "failed";
  const mayGoOn = !isError || (cause === "error" && allowsCatch(type, "signal")) || at(value, "interrupt") === false;
  const repeats = at(value, "interrupt") === false || (at(value, "every") ?? at(value, "times")) !== undefined;
  return (
    <>
      <Problems messages={ownProblems} />
      {cause === "time" && <TimeFields />}
      {cause === "event" && <TextField name="event" label="Event type" keepsEmpty />}
      {cause === "error" && <TextField name="error" label="Error code" keepsEmpty hint="* stands for any other." />}
      {cause === "condition" && (
        <ValueField name="when" label="When" modes={CONDITION} whenEmpty="" placeholder="total > 100" />
      )}
      {isError && (
        <TextField name="result" label="Keep the cause in the variable" hint="It gets code, message, step and data." />
      )}
      {mayGoOn && (
        <ToggleField name="interrupt" label={ending} byDefault={DEFINITIONS.catch.properties.interrupt.default} />
      )}
      {cause === "time" && repeats && (
        <>
          <ValueField name="every" label="Repeat every" modes={DURATION} mayBeWorking />
          <NumberField name="times" label="Times in all" placeholder="No limit" />
        </>
      )}
      <StepField
        name="next"
        label="Next step"
        hint={type === "scope" && !isOfFlow ? "One inside the scope handles it there." : undefined}
      />
      <TextField name="name" label="Label" hint="Shown in place of the cause." />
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
