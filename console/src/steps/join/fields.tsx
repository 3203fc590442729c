import { ChoiceField, NumberField } from "../../builder/forms/plainFields";
import { useField } from "../../builder/forms/scope";
import { NEXT } from "../../builder/forms/sharedFields";
import { at } from "../../model/json";
import { stepsIn } from "../../model/nesting";

const PAIRED = { all: "All branches", any: "The first, and cancel the others" };
const FREE = { all: "A number of paths", possible: "All paths that can still come" };

/** What it can wait for depends on whether a fork names it. Its fork may be named later, so all stays on offer. */
function Waiting() {
  const { form, path, value } = useField();
  const isPaired = stepsIn(form.flow).some(({ step }) => at(step, "join") === path.at(-1));
  const counts = !isPaired && (at(value, "wait") ?? "all") === "all";
  return (
    <>
      <ChoiceField
        name="wait"
        label="Wait for"
        options={isPaired ? PAIRED : { ...PAIRED, ...FREE }}
        hint={isPaired ? undefined : "No fork names this join, so it takes any path that comes."}
      />
      {(counts || at(value, "count") !== undefined) && (
        <NumberField name="count" label="Paths" placeholder="One for each line that leads here" />
      )}
    </>
  );
}

export const fields = (
  <>
    <Waiting />
    {NEXT}
  </>
);
