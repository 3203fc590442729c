import { Play } from "lucide-react";
import { TRIGGER_KINDS, type Kind } from "../../diagram/kinds";
import { addTrigger } from "../../model/commands";
import { START, TRIGGER_TYPES, triggerKindOf } from "../../model/flow";
import { at } from "../../model/json";
import { Catches } from "./Catches";
import { AddButton, MapField } from "./collections";
import { Problems } from "./Field";
import { FormHead } from "./FormHead";
import { ChoiceField, StepField, TextField } from "./plainFields";
import { Scope, useField } from "./scope";
import { CONDITION, KEY_VALUE, ValueField } from "./ValueField";

const START_KIND: Kind = {
  label: "Start",
  help: "An instance starts when someone asks for one, or by a trigger.",
  icon: Play,
  family: "edge",
};

const MISSED = { skip: "Make up for none", last: "Make up for the last", all: "Make up for all" };
const MISSED_ONCE = { last: "Make up for it", skip: "Make up for none" };

export function StartForm() {
  const { form, value } = useField("triggers");
  return (
    <>
      <FormHead kind={START_KIND} title={START_KIND.label} />
      <div className="fields">
        <StepField name="start" label="First step" />
        <MapField
          name="triggers"
          title="Triggers"
          ids
          item={(name) => TRIGGER_KINDS[triggerKindOf(at(value, name))].label}
          adders={TRIGGER_TYPES.map((kind) => (
            <AddButton key={kind} onClick={() => form.session.change((flow) => addTrigger(flow, kind))}>
              {TRIGGER_KINDS[kind].label}
            </AddButton>
          ))}
        >
          {(name) => (
            <Scope path={[name]}>
              <TriggerFields />
              <TextField name="name" label="Label" />
            </Scope>
          )}
        </MapField>
        <Catches step={START} />
      </div>
    </>
  );
}

function TriggerFields() {
  const { value, ownProblems } = useField();
  const kind = triggerKindOf(value);
  return (
    <>
      <Problems messages={ownProblems} />
      {kind === "event" ? (
        <>
          <TextField name="event" label="Event type" keepsEmpty hint="The fields of its data become the variables." />
          <ValueField name="when" label="Only when" modes={CONDITION} />
          <ValueField name="businessKey" label="Business key" modes={KEY_VALUE} hint="By default the event's key." />
          <ChoiceField
            name="whenStopped"
            label="While the flow is stopped"
            options={{
              hold: "Create the instance, and hold it",
              "dead-letter": "Refuse the event",
              drop: "Drop the event",
            }}
          />
        </>
      ) : (
        <>
          {kind === "cron" && (
            <TextField
              name="cron"
              label="Schedule"
              keepsEmpty
              hint="Minute, hour, day of month, month and day of week."
            />
          )}
          {kind === "every" && (
            <ValueField name="every" label="Every" modes={["duration", "text"]} mayBeWorking whenEmpty="" />
          )}
          {kind !== "cron" && (
            <TextField
              name="at"
              label={kind === "at" ? "At" : "First at"}
              keepsEmpty={kind === "at"}
              placeholder="2030-01-31T09:00"
              hint={kind === "at" ? undefined : "Without it, the count begins with the publish."}
            />
          )}
          <ChoiceField
            name="missed"
            label="Of the times that were missed"
            options={kind === "at" ? MISSED_ONCE : MISSED}
          />
        </>
      )}
      <StepField name="start" label="Its own first step" placeholder="That of the flow" />
    </>
  );
}
