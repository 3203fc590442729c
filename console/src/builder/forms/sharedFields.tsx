// Fields that several types of step have, or a step and a catch.
import { DEFINITIONS } from "../../steps/schema";
import { ListField } from "./collections";
import { More } from "./Field";
import { NumberField, StepField, TextField } from "./plainFields";
import { Scope, useField } from "./scope";
import { ANY_VALUE, DURATION, TEXT_VALUE, ValueField } from "./ValueField";

export const MERGED = "Without one, its fields become variables.";

export const SINCE = {
  instance: "Since the instance started",
  step: "Since this wait began",
  any: "From any time",
};

export const NEXT = <StepField name="next" label="Next step" />;
export const INPUT = <ValueField name="input" label="Input" modes={ANY_VALUE} />;
export const EVENT = <TextField name="event" label="Event type" placeholder="order.paid" />;
export const TIME_LIMIT = <ValueField name="timeLimit" label="Time limit" modes={DURATION} hint="For one attempt." />;

const { attempts, delay, multiplier, maxDelay } = DEFINITIONS.retry.properties;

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
        {(index) => <ValueField name={index} label="Delay" modes={DURATION} whenEmpty="" />}
      </ListField>
    </Scope>
  </More>
);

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
          modes={DURATION}
          hint={hasLength ? "Clear it to give a date." : undefined}
        />
      )}
      {(hasDate || !hasLength) && <ValueField name="at" label="At" modes={TEXT_VALUE} placeholder="2030-01-31T09:00" />}
    </>
  );
}
