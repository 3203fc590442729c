import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { removeSteps, renameStep } from "../../model/commands";
import { outletsOf, typeOf } from "../../model/flow";
import { stepPath } from "../../model/nesting";
import { STEP_KINDS, STEP_TYPES } from "../../steps/kinds";
import { IconButton } from "../../ui/IconButton";
import { Catches } from "./Catches";
import { ListField } from "./collections";
import { More, Problems } from "./Field";
import { FormHead } from "./FormHead";
import { NameField } from "./NameField";
import { ChoiceField, StepField, TextField } from "./plainFields";
import { Scope, useField, useForm } from "./scope";
import { fieldsFor } from "./stepFields";

const TYPE_OPTIONS = { "": "None", ...Object.fromEntries(STEP_TYPES.map((type) => [type, STEP_KINDS[type].label])) };

interface Props {
  id: string;
  wasPublished: (id: string) => boolean;
  /** The means to move it to another scope. */
  nesting: ReactNode;
}

export function StepForm({ id, wasPublished, nesting }: Props) {
  const { form, path, value, ownProblems } = useField(...stepPath(useForm().flow, id));
  const type = typeOf(value);
  return (
    <Scope path={path}>
      <FormHead kind={type && STEP_KINDS[type]} title={type ? STEP_KINDS[type].label : "Step"}>
        <IconButton
          icon={Trash2}
          label={type === "scope" ? "Remove this scope and its steps" : "Remove this step"}
          onClick={() => form.session.change((flow) => removeSteps(flow, [id]))}
        />
      </FormHead>
      <div className="fields">
        <Problems messages={ownProblems} />
        <div className="row top">
          <NameField label="Step id" isId rename={(flow, from, to) => renameStep(flow, from, to, wasPublished(from))} />
          <TextField name="name" label="Title" placeholder={id} />
        </div>
        {type ? fieldsFor(type) : <ChoiceField name="type" label="Type" options={TYPE_OPTIONS} />}
        <Catches step={id} />
        <fieldset>
          <legend>Scope and undo</legend>
          <div className="fields">
            {nesting}
            {outletsOf(form.flow, id).some(({ kind }) => kind === "undo") && (
              <StepField
                name="undo"
                label="Undone by"
                placeholder="Nothing"
                hint="A step beside it that has no next step."
              />
            )}
          </div>
        </fieldset>
        <More title="Description and earlier ids" names={["description", "formerly"]}>
          <TextField name="description" label="Description" lines={3} />
          <ListField name="formerly" title="Instances at these ids migrate to this step" item="Earlier id" blank="">
            {(index) => <TextField name={index} label="Id" keepsEmpty />}
          </ListField>
        </More>
      </div>
    </Scope>
  );
}
