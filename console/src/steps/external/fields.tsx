import { TextField } from "../../builder/forms/plainFields";
import { INPUT, MERGED, NEXT, result, RETRY } from "../../builder/forms/sharedFields";
import { ThrottleField } from "../../builder/forms/ThrottleField";
import { TEXT_VALUE, ValueField } from "../../builder/forms/ValueField";

export const fields = (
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
    <ThrottleField />
    {RETRY}
  </>
);
