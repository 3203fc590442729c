import { ArrowUp, Trash2 } from "lucide-react";
import type { FlowJson } from "../../model/flow";
import { at, isWithin, itemsOf, withValue, type Json } from "../../model/json";
import { addressOf, idOf } from "../../model/parts";
import {
  asKind,
  kindOf,
  QUESTION_KINDS,
  withNewQuestion,
  withoutQuestion,
  withQuestionMovedUp,
  withQuestionRenamed,
  withRequired,
  type QuestionKind,
} from "../../questions/editing";
import { questionsOf, titleOf } from "../../questions/form";
import { IconButton } from "../../ui/IconButton";
import { AddButton } from "./collections";
import { Field, More, Problems } from "./Field";
import { LinesField } from "./LinesField";
import { NameField } from "./NameField";
import { NumberField, TextField } from "./plainFields";
import { Scope, useField } from "./scope";

/** The `form` of the step or flow in whose scope it stands. */
export function QuestionsField({ title, hint }: { title: string; hint: string }) {
  const { form, path, value } = useField("form");
  const edited = (flow: FlowJson, edit: (before: Json | undefined) => Json | undefined) =>
    withValue(flow, path, edit(at(flow, ...path)));
  const change = (edit: (before: Json | undefined) => Json | undefined) =>
    form.session.change((flow) => edited(flow, edit));
  const ofTheWhole = form.problems.filter(
    (problem) => isWithin(problem.path, path) && problem.path[path.length] !== "properties",
  );
  return (
    <fieldset>
      <legend>{title}</legend>
      <Problems messages={ofTheWhole.map(({ message }) => message)} />
      {value === undefined && <p className="hint">{hint}</p>}
      {questionsOf(value).map((name, i) => (
        <div
          key={idOf(addressOf(form.parts, [...path, "properties", name]))}
          className="entry"
          role="group"
          aria-label={`Question: ${name}`}
        >
          <div className="entry-head">
            <span>Question {i + 1}</span>
            {i > 0 && (
              <IconButton
                icon={ArrowUp}
                label="Move up"
                onClick={() => change((own) => withQuestionMovedUp(own, name))}
              />
            )}
            <IconButton icon={Trash2} label="Remove" onClick={() => change((own) => withoutQuestion(own, name))} />
          </div>
          <div className="fields">
            <Scope path={["form", "properties", name]}>
              <TextField name="title" label="Question" placeholder={titleOf(undefined, name)} />
              <NameField
                label="Variable"
                isId={false}
                rename={(flow, from, to) => edited(flow, (own) => withQuestionRenamed(own, from, to))}
              />
              <Rules />
            </Scope>
            <label className="check">
              <input
                type="checkbox"
                checked={itemsOf(at(value, "required")).includes(name)}
                onChange={({ target }) => change((own) => withRequired(own, name, target.checked))}
              />
              It must be answered
            </label>
          </div>
        </div>
      ))}
      <div className="actions">
        <AddButton onClick={() => change(withNewQuestion)}>Add question</AddButton>
      </div>
    </fieldset>
  );
}

function Rules() {
  const { path, value, set, problems } = useField();
  const kind = kindOf(value);
  const hint = "One on each line.";
  return (
    <>
      <Field label="Answer" path={[...path, "type"]} problems={problems}>
        {(control) => (
          <select
            {...control}
            value={kind ?? ""}
            onChange={({ target }) => set(asKind(value, target.value as QuestionKind))}
          >
            {kind === undefined && <option value="">As written in the YAML</option>}
            {Object.keys(QUESTION_KINDS).map((option) => (
              <option key={option}>{option}</option>
            ))}
          </select>
        )}
      </Field>
      {kind === "One of a list" && <LinesField name="enum" label="Choices" hint={hint} whenEmpty={[]} />}
      {kind === "Several of a list" && (
        <Scope path={["items"]}>
          <LinesField name="enum" label="Choices" hint={hint} whenEmpty={[]} />
        </Scope>
      )}
      <More title="Help and limits" names={["description", "minimum", "maximum"]}>
        <TextField name="description" label="Help" />
        {(kind === "Number" || kind === "Whole number") && (
          <div className="row top">
            <NumberField name="minimum" label="At least" signed />
            <NumberField name="maximum" label="At most" signed />
          </div>
        )}
        {(kind === "Text" || kind === "Long text") && (
          <NumberField name="maxLength" label="Most characters" hint="Above 200, the field has several lines." />
        )}
      </More>
    </>
  );
}
