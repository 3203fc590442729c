// Fields that several types of step have, or a step and a catch.
import { undoneBy } from "../../model/flow";
import { splitPath } from "../../model/nesting";
import { DEFINITIONS } from "../../steps/schema";
import { steps } from "../../ui/format";
import { ListField } from "./collections";
import { More } from "./Field";
import { ChoiceField, NumberField, StepField, TextField } from "./plainFields";
import { Scope, useField } from "./scope";
import { ANY_VALUE, DURATION, TEXT_VALUE, ValueField } from "./ValueField";

export const MERGED = "Without one, its fields become variables.";

export const SINCE = {
  instance: "Since the instance started",
  step: "Since this wait began",
  any: "From any time",
};

export const NEXT = <NextField />;
export const INPUT = <ValueField name="input" label="Input" modes={ANY_VALUE} />;
export const EVENT = <TextField name="event" label="Event type" placeholder="order.paid" />;
export const TIME_LIMIT = <ValueField name="timeLimit" label="Time limit" modes={DURATION} hint="For one attempt." />;

const { attempts, delay, multiplier, maxDelay } = DEFINITIONS.retry.properties;

const { as, parallelism } = DEFINITIONS.callStep.properties;

export const LOOP = (
  <>
    <ValueField name="forEach" label="List" modes={["expression", "data"]} />
    <TextField name="as" label="Variable for the item" placeholder={as.default} />
    <NumberField name="parallelism" label="Most at once" placeholder={String(parallelism.default)} />
    <ChoiceField
      name="onError"
      label="When an item ends in an error"
      options={{ raise: "Raise it", collect: "Put it in the result, and go on" }}
    />
  </>
);

export const RETRY = (
  <More title="Retries" names={["retry"]}>
    <Scope path={["retry"]}>
      <NumberField
        name="attempts"
        label="Attempts"
        placeholder={String(attempts.default)}
        hint="When they are spent, an incident opens."
      />
      <ValueField name="delay" label="First delay" modes={DURATION} placeholder={delay.default} />
      <NumberField
        name="multiplier"
        label="Each further delay is multiplied by"
        placeholder={String(multiplier.default)}
      />
      <ValueField name="maxDelay" label="Longest delay" modes={DURATION} placeholder={maxDelay.default} />
      <ListField name="delays" title="Or a list of delays" item="Delay" blank="1m" ordered>
        {(index) => <ValueField name={index} label="Delay" modes={DURATION} mayBeWorking whenEmpty="" />}
      </ListField>
    </Scope>
  </More>
);

/** A step that undoes another has none. */
function NextField() {
  const { form, path, value } = useField("next");
  const { ids, rest } = splitPath(path);
  const undone = rest.length === 1 && value === undefined ? undoneBy(form.flow, ids.at(-1) ?? "") : [];
  return undone.length > 0 ? (
    <p className="muted">
      It undoes {steps(undone)}, so it has no next step. Its expressions can read <code>undoing</code>.
    </p>
  ) : (
    <StepField name="next" label="Next step" />
  );
}

export function result(hint?: string) {
  return <TextField name="result" label="Keep the result in the variable" hint={hint} />;
}

/** A step or a catch waits for a length of time or until a date, so once one is given the other is hidden. */
export function TimeFields() {
  const hasLength = useField("after").value !== undefined;
  const hasDate = useField("at").value !== undefined;
  return (
    <>
      {(hasLength || !hasDate) && (
        <ValueField
          name="after"
          label="After"
          mayBeWorking
          modes={DURATION}
          hint={hasLength ? "Clear it to give a date." : undefined}
        />
      )}
      {(hasDate || !hasLength) && <ValueField name="at" label="At" modes={TEXT_VALUE} placeholder="2030-01-31T09:00" />}
    </>
  );
}
