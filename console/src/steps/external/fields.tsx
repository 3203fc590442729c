import { LinesField } from "../../builder/forms/LinesField";
import { TextField } from "../../builder/forms/plainFields";
import { QuestionsField } from "../../builder/forms/QuestionsField";
import { useField } from "../../builder/forms/scope";
import { INPUT, MERGED, NEXT, result, RETRY } from "../../builder/forms/sharedFields";
import { ThrottleField } from "../../builder/forms/ThrottleField";
import { DURATION, TEXT_VALUE, ValueField } from "../../builder/forms/ValueField";
import { namesOf } from "../../model/json";

export const fields = (
  <>
    <TextField
      name="topic"
      label="Topic"
      hint="Workers fetch tasks by topic. Without one, this is a task for a person."
    />
    <ValueField name="assignee" label="Assignee" modes={TEXT_VALUE} />
    <ForPeople />
    {INPUT}
    {result(MERGED)}
    {NEXT}
    <ThrottleField />
    {RETRY}
  </>
);

/** A worker's step shows these only if it has them, so that they can be removed. */
function ForPeople() {
  const names = namesOf(useField().value);
  if (names.includes("topic") && !["candidates", "due", "form"].some((name) => names.includes(name))) return null;
  return (
    <>
      <LinesField
        name="candidates"
        label="Groups that may answer"
        hint="One on each line, or = and an expression. Without any, all who do tasks may."
        mayBeComputed
      />
      <ValueField name="due" label="Due after" modes={DURATION} mayBeWorking />
      <QuestionsField title="Form" hint="With a form, the person can give only the answers that it asks for." />
    </>
  );
}
