import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { flowsQuery } from "../../api/queries";
import type { StepType } from "../../model/flow";
import { AddEntry, ListField, MapField } from "./collections";
import { More } from "./Field";
import { ChoiceField, NumberField, StepField, TextField, ToggleField } from "./plainFields";
import { Scope, useField } from "./scope";
import { ANY_VALUE, CONDITION, DURATION, KEY_VALUE, TEXT_VALUE, ValueField } from "./ValueField";

const MERGED = "Without one, its fields become variables.";

export const SINCE = {
  instance: "Since the instance started",
  step: "Since this wait began",
  any: "From any time",
};

const STRUCTURE = ["data", "expression"] as const;

const NEXT = <StepField name="next" label="Next step" />;
const INPUT = <ValueField name="input" label="Input" modes={ANY_VALUE} />;
const EVENT = <TextField name="event" label="Event type" placeholder="order.paid" />;
const TIME_LIMIT = <ValueField name="timeLimit" label="Time limit" modes={DURATION} hint="For one attempt." />;

const RETRY = (
  <More title="Retries" names={["retry"]}>
    <Scope path={["retry"]}>
      <NumberField name="attempts" label="Attempts" placeholder="3" hint="When they are spent, an incident opens." />
      <ValueField name="delay" label="First delay" modes={DURATION} placeholder="10s" />
      <NumberField name="multiplier" label="Each further delay is multiplied by" placeholder="2" />
      <ValueField name="maxDelay" label="Longest delay" modes={DURATION} placeholder="1h" />
      <ListField name="delays" title="Or a list of delays" item="Delay" blank="1m" ordered>
        {(index) => <ValueField name={index} label="Delay" modes={DURATION} whenEmpty="" />}
      </ListField>
    </Scope>
  </More>
);

const OAUTH = (
  <More title="OAuth 2" names={["oauth"]}>
    <Scope path={["oauth"]}>
      <ValueField
        name="tokenUrl"
        label="Token URL"
        modes={TEXT_VALUE}
        placeholder="https://"
        hint="Its host must be allowed too."
      />
      <ValueField name="clientId" label="Client id" modes={TEXT_VALUE} />
      <ValueField
        name="clientSecret"
        label="Name of the client secret"
        modes={["secret"]}
        hint="The secret itself is a setting of the server."
      />
      <ValueField name="scope" label="Scopes" modes={TEXT_VALUE} hint="With spaces between." />
      <ValueField name="parameters" label="More parameters" modes={STRUCTURE} placeholder="audience: orders" />
      <ChoiceField
        name="credentialsIn"
        label="Send the id and the secret"
        options={{ header: "In a header", body: "In the body" }}
      />
    </Scope>
  </More>
);

function result(hint?: string) {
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

function FlowField() {
  const keys = useQuery(flowsQuery).data?.map(({ key }) => key);
  return <TextField name="flow" label="Flow" suggestions={keys ?? []} />;
}

export const STEP_FIELDS: Record<StepType, ReactNode> = {
  task: (
    <>
      <TextField name="handler" label="Handler" suggestions={["log"]} hint="Every engine has the handler log." />
      {INPUT}
      {result()}
      {NEXT}
      {RETRY}
      <More title="Running" names={["timeLimit", "inline"]}>
        {TIME_LIMIT}
        <ToggleField
          name="inline"
          label="Inline"
          hint="Faster, but a crash repeats it together with the step before."
        />
      </More>
    </>
  ),
  external: (
    <>
      <TextField
        name="topic"
        label="Topic"
        hint="Workers fetch tasks by topic. Without one, this is a task for a person."
      />
      <ValueField name="assignee" label="Assignee" modes={TEXT_VALUE} />
      {INPUT}
      {result(MERGED)}
      {NEXT}
      {RETRY}
    </>
  ),
  http: (
    <>
      <ValueField name="url" label="URL" modes={TEXT_VALUE} placeholder="https://" />
      <ValueField name="method" label="Method" modes={TEXT_VALUE} placeholder="GET, or POST with a body" />
      <ValueField name="body" label="Body" modes={ANY_VALUE} />
      {result("It gets status and body.")}
      {TIME_LIMIT}
      {NEXT}
      <MapField
        name="headers"
        title="Headers"
        item={() => "Header"}
        adders={
          <AddEntry name="headers" stem="Header">
            Add header
          </AddEntry>
        }
      >
        {(name) => <ValueField name={name} label="Value" modes={["text", "expression", "secret"]} whenEmpty="" />}
      </MapField>
      <ListField name="answerHeaders" title="Headers to keep in the result" item="Answer header" blank="">
        {(index) => <TextField name={index} label="Header" keepsEmpty />}
      </ListField>
      <More title="Path and query" names={["path", "query"]}>
        <ValueField
          name="path"
          label="Path"
          modes={STRUCTURE}
          placeholder="[orders, = orderId]"
          hint="Segments, which are encoded and added to the URL."
        />
        <ValueField
          name="query"
          label="Query"
          modes={STRUCTURE}
          hint="Parameters, which are encoded. A list repeats its name."
        />
      </More>
      {OAUTH}
      {RETRY}
    </>
  ),
  call: (
    <>
      <FlowField />
      <ValueField
        name="input"
        label="Its variables"
        modes={["expression", "data"]}
        hint="By default all variables, or only the item."
      />
      <ValueField name="businessKey" label="Its business key" modes={KEY_VALUE} />
      <ValueField
        name="output"
        label="Result"
        modes={ANY_VALUE}
        hint="Over its final variables. By default all of them."
      />
      {result()}
      {NEXT}
      <More title="Once for each item" names={["forEach", "as", "parallelism"]}>
        <ValueField name="forEach" label="List" modes={["expression", "data"]} />
        <TextField name="as" label="Variable for the item" placeholder="item" />
        <NumberField name="parallelism" label="Most at once" placeholder="100" />
      </More>
    </>
  ),
  timer: (
    <>
      <TimeFields />
      {NEXT}
    </>
  ),
  receive: (
    <>
      {EVENT}
      {NEXT}
      <More title="Matching and data" names={["key", "match", "since", "result"]}>
        <ValueField name="key" label="Key" modes={ANY_VALUE} hint="One or a list. By default the business key." />
        <ChoiceField name="match" label="Of a list of keys, wait for" options={{ all: "All", any: "Any one" }} />
        <ChoiceField name="since" label="Take events" options={SINCE} />
        {result(MERGED)}
      </More>
    </>
  ),
  emit: (
    <>
      {EVENT}
      <ValueField name="key" label="Key" modes={KEY_VALUE} hint="By default the business key." />
      <ValueField name="data" label="Data" modes={ANY_VALUE} />
      {NEXT}
    </>
  ),
  set: (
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
  ),
  choice: (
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
  ),
  fork: (
    <>
      <ListField name="branches" title="Branches" item="Branch" blank="">
        {(index) => <StepField name={index} label="First step" />}
      </ListField>
      <StepField name="join" label="Join" only="join" hint="Where the branches meet again." />
    </>
  ),
  join: (
    <>
      <ChoiceField
        name="wait"
        label="Wait for"
        options={{ all: "All branches", any: "The first, and cancel the others" }}
      />
      {NEXT}
    </>
  ),
  end: (
    <>
      <ToggleField name="terminate" label="Also end all other paths" />
      <TextField name="error" label="Fail with the error code" hint="With one, the whole instance ends as failed." />
    </>
  ),
};
