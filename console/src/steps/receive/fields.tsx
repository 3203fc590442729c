import { More } from "../../builder/forms/Field";
import { ChoiceField } from "../../builder/forms/plainFields";
import { EVENT, MERGED, NEXT, result, SINCE } from "../../builder/forms/sharedFields";
import { ANY_VALUE, ValueField } from "../../builder/forms/ValueField";

export const fields = (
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
);
