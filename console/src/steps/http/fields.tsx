import { AddEntry, ListField, MapField } from "../../builder/forms/collections";
import { More } from "../../builder/forms/Field";
import { ChoiceField, TextField } from "../../builder/forms/plainFields";
import { Scope } from "../../builder/forms/scope";
import { NEXT, result, RETRY, TIME_LIMIT } from "../../builder/forms/sharedFields";
import { ThrottleField } from "../../builder/forms/ThrottleField";
import { ANY_VALUE, TEXT_VALUE, ValueField } from "../../builder/forms/ValueField";

const STRUCTURE = ["data", "expression"] as const;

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

export const fields = (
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
    <ThrottleField />
    {RETRY}
  </>
);
