// The parts of which the form library draws a form, in the console's own look. All that a form says is shown as text.
import type { FormProps } from "@rjsf/core";
import type {
  ArrayFieldItemTemplateProps,
  ArrayFieldTemplateProps,
  BaseInputTemplateProps,
  FieldProps,
  FieldTemplateProps,
  ObjectFieldTemplateProps,
  WidgetProps,
} from "@rjsf/utils";
import { Plus, Trash2 } from "lucide-react";
import { createContext, use } from "react";
import type { Problem } from "../api/types";
import { equal, itemsOf, pointerOf, show, type Json } from "../model/json";
import { IconButton } from "../ui/IconButton";
import type { Choice } from "./form";
import { marked, unmarked } from "./typedNumbers";

const MOST_RADIOS = 5;
const LONGEST_LINE = 200;

export const ProblemsContext = createContext<Problem[]>([]);
const InvalidContext = createContext(false);

function Question({ id, fieldPathId, label, schema, required, displayLabel, children }: FieldTemplateProps) {
  const pointer = pointerOf(fieldPathId.path.map(String));
  const problems = use(ProblemsContext).filter(({ path }) => path === pointer && path !== "");
  const hasLabel = displayLabel === true || schema.type === "boolean";
  return (
    <div className={problems.length > 0 && hasLabel ? "field invalid" : "field"} data-question={pointer}>
      {hasLabel && (
        <label id={`${id}-label`} className="label" htmlFor={id}>
          {label} {!required && <span className="muted">(optional)</span>}
        </label>
      )}
      <InvalidContext value={problems.length > 0}>{children}</InvalidContext>
      <div id={`${id}-notes`} className="notes">
        {problems.map(({ message }) => (
          <p key={message} className="problem">
            {message}.
          </p>
        ))}
        {hasLabel && schema.description !== undefined && <p className="hint">{schema.description}</p>}
      </div>
    </div>
  );
}

function useDescribed(id: string, required: boolean | undefined) {
  return { id, "aria-describedby": `${id}-notes`, "aria-required": required, "aria-invalid": use(InvalidContext) };
}

function Input({ id, value, type, schema, required, readonly, onChange }: BaseInputTemplateProps) {
  const control = {
    ...useDescribed(id, required),
    value: show(value ?? ""),
    readOnly: readonly,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value || undefined),
  };
  return (schema.maxLength ?? 0) > LONGEST_LINE ? (
    <textarea {...control} rows={3} />
  ) : (
    <input {...control} type={type as string | undefined} autoComplete="off" />
  );
}

/** A time of day is one only with its offset, which is the browser's. */
function TimeOfDay(props: WidgetProps) {
  const offset =
    /[+-]\d\d:\d\d/.exec(new Intl.DateTimeFormat("en", { timeZoneName: "longOffset" }).format())?.[0] ?? "Z";
  const onChange = (time: string | undefined) => props.onChange(time && `${time}:00${offset}`);
  return <Input {...props} type="time" value={show(props.value).slice(0, 5)} onChange={onChange} />;
}

function Amount(props: FieldProps) {
  const { fieldPathId, schema, required, readonly, registry, onChange } = props;
  const described = useDescribed(fieldPathId.$id, required);
  const { StringField } = registry.fields;
  if (StringField && registry.schemaUtils.isSelect(schema)) return <StringField {...props} />;
  return (
    <input
      {...described}
      // A phone's keys for numbers have no minus.
      inputMode={(schema.minimum ?? schema.exclusiveMinimum ?? -1) >= 0 ? "decimal" : "text"}
      autoComplete="off"
      readOnly={readonly}
      value={unmarked(show(props.formData ?? ""))}
      onChange={({ target }) => onChange(marked(target.value), fieldPathId.path)}
    />
  );
}

/** Yes or no is a choice too, since a box that is not ticked cannot be told from one that was overlooked. */
function Choices(props: WidgetProps) {
  const { id, multiple, required, readonly, onChange } = props;
  const described = useDescribed(id, multiple ? undefined : required);
  const choices = (props.options.enumOptions ?? []) as Choice[];
  const value = props.value as Json | undefined;
  const isChosen = (choice: Choice) => (multiple ? itemsOf(value) : [value]).some((own) => equal(own, choice.value));
  const toggled = (choice: Choice) =>
    choices.filter((each) => isChosen(each) !== (each === choice)).map((each) => each.value);
  if (!multiple && choices.length > MOST_RADIOS) {
    return (
      <select
        {...described}
        disabled={readonly}
        value={choices.findIndex(isChosen)}
        onChange={({ target }) => onChange(choices[Number(target.value)]?.value)}
      >
        <option value={-1}>Choose…</option>
        {choices.map(({ label }, i) => (
          <option key={i} value={i}>
            {label}
          </option>
        ))}
      </select>
    );
  }
  return (
    <div {...described} className="choices" role={multiple ? "group" : "radiogroup"} aria-labelledby={`${id}-label`}>
      {choices.map((choice, i) => (
        <label key={i} className="check">
          <input
            type={multiple ? "checkbox" : "radio"}
            name={id}
            disabled={readonly}
            checked={isChosen(choice)}
            onChange={() => onChange(multiple ? toggled(choice) : choice.value)}
          />
          {choice.label}
        </label>
      ))}
      {!multiple && !required && !readonly && value !== undefined && (
        <button type="button" className="link" onClick={() => onChange(undefined)}>
          Clear
        </button>
      )}
    </div>
  );
}

function Group({ title, schema, properties }: ObjectFieldTemplateProps) {
  return (
    <fieldset>
      {title && <legend>{title}</legend>}
      {schema.description !== undefined && <p className="hint">{schema.description}</p>}
      <div className="fields">{properties.map(({ content }) => content)}</div>
    </fieldset>
  );
}

function List({ title, schema, items, canAdd, onAddClick }: ArrayFieldTemplateProps) {
  return (
    <fieldset>
      <legend>{title}</legend>
      {schema.description !== undefined && <p className="hint">{schema.description}</p>}
      {items}
      {canAdd && (
        <div className="actions">
          <button type="button" className="small" onClick={onAddClick}>
            <Plus /> Add one
          </button>
        </div>
      )}
    </fieldset>
  );
}

function Item({ index, buttonsProps, children }: ArrayFieldItemTemplateProps) {
  return (
    <div className="answer-item">
      {children}
      <IconButton icon={Trash2} label={`Remove number ${index + 1}`} onClick={() => buttonsProps.onRemoveItem()} />
    </div>
  );
}

export const CONTROLS: Pick<FormProps, "templates" | "fields" | "widgets"> = {
  templates: {
    FieldTemplate: Question,
    BaseInputTemplate: Input,
    ObjectFieldTemplate: Group,
    ArrayFieldTemplate: List,
    ArrayFieldItemTemplate: Item,
    UnsupportedFieldTemplate: () => <p className="hint">This can be answered only through the API.</p>,
  },
  fields: { NumberField: Amount },
  widgets: { CheckboxWidget: Choices, SelectWidget: Choices, TimeWidget: TimeOfDay },
};
