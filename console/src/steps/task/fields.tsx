import { More } from "../../builder/forms/Field";
import { TextField, ToggleField } from "../../builder/forms/plainFields";
import { INPUT, NEXT, result, RETRY, TIME_LIMIT } from "../../builder/forms/sharedFields";
import { ThrottleField } from "../../builder/forms/ThrottleField";

export const fields = (
  <>
    <TextField name="handler" label="Handler" suggestions={["log"]} hint="Every engine has the handler log." />
    {INPUT}
    {result()}
    {NEXT}
    <ThrottleField />
    {RETRY}
    <More title="Running" names={["timeLimit", "inline"]}>
      {TIME_LIMIT}
      <ToggleField name="inline" label="Inline" hint="Faster, but a crash repeats it together with the step before." />
    </More>
  </>
);
