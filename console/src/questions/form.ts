// A form is a JSON Schema whose fields are the questions that a person answers.
import {
  at,
  fieldsOf,
  inOrder,
  isObject,
  itemsOf,
  namesOf,
  show,
  textOf,
  type Json,
  type JsonObject,
} from "../model/json";
import { sentenceCase } from "../ui/format";

export interface Choice {
  value: Json;
  label: string;
}

/** A question that is answered by pressing one of the dialog's buttons. */
export interface Decision {
  name: string;
  title: string;
  description?: string;
  choices: Choice[];
}

const MOST_BUTTONS = 3;
const LONGEST_BUTTON = 20;

export function questionsOf(form: Json | undefined): string[] {
  return namesOf(inOrder(at(form, "properties"), itemsOf(at(form, "x-order")).map(show)));
}

export function titleOf(question: Json | undefined, name: string): string {
  return textOf(at(question, "title")) ?? sentenceCase(name);
}

/** The first question that must be answered with one of a few words, unless other questions depend on answers. */
export function decisionOf(form: Json | undefined): Decision | undefined {
  if (namesOf(form).some((keyword) => ["if", "allOf", "anyOf", "oneOf"].includes(keyword))) return undefined;
  return questionsOf(form)
    .filter((name) => itemsOf(at(form, "required")).includes(name))
    .map((name) => {
      const question = at(form, "properties", name);
      const description = textOf(at(question, "description"));
      return { name, title: titleOf(question, name), description, choices: choicesOf(question) };
    })
    .find(
      ({ choices }) =>
        choices.length > 1 &&
        choices.length <= MOST_BUTTONS &&
        choices.every(({ label }) => label.length <= LONGEST_BUTTON),
    );
}

function choicesOf(question: Json | undefined): Choice[] {
  const titled = itemsOf(at(question, "oneOf"));
  if (titled.length > 0) {
    return titled.every((option) => at(option, "const") !== undefined)
      ? titled.map((option) => choiceOf(at(option, "const") ?? null, textOf(at(option, "title"))))
      : [];
  }
  const isYesOrNo = at(question, "type") === "boolean" && at(question, "const") === undefined;
  return itemsOf(at(question, "enum") ?? (isYesOrNo ? [true, false] : [])).map((value) => choiceOf(value));
}

function choiceOf(value: Json, title?: string): Choice {
  return { value, label: title ?? (typeof value === "boolean" ? (value ? "Yes" : "No") : show(value)) };
}

/**
 * The form as it is drawn: in its order, with a title and a type for every question, and without the one named. A rule
 * may speak of the questions that are `known` around it, and must not retitle those.
 */
export function toDraw(form: Json, without?: string, known: string[] = []): Json {
  const own = questionsOf(form).filter((name) => name !== without);
  const rule = (branch: Json) => toDraw(branch, undefined, [...known, ...own]);
  const question = (name: string): Json => {
    const written = at(form, "properties", name) ?? {};
    if (known.includes(name) || !isObject(written)) return written;
    return { ...typed(written), title: titleOf(written, name) };
  };
  const inner = (keyword: string, value: Json): Json => {
    if (keyword === "properties") return Object.fromEntries(own.map((name) => [name, question(name)]));
    if (keyword === "items") return typed(value);
    if (keyword === "then" || keyword === "else") return rule(value);
    return ["allOf", "anyOf", "oneOf"].includes(keyword) ? itemsOf(value).map(rule) : value;
  };
  return Object.fromEntries(fieldsOf(form).map(([keyword, value]) => [keyword, inner(keyword, value)]));
}

function typed(question: Json): JsonObject {
  const sample = choicesOf(question)[0]?.value ?? at(question, "const") ?? "";
  const type = at(question, "properties") ? "object" : at(question, "items") ? "array" : typeof sample;
  return { type, ...(toDraw(question) as JsonObject) };
}
