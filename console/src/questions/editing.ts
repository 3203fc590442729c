// What the builder does to a form. Each function gives a changed copy.
import { freeName } from "../model/flow";
import { at, equal, fieldsOf, isObject, itemsOf, withFieldRenamed, withValue } from "../model/json";
import type { Json, JsonObject } from "../model/json";
import { questionsOf } from "./form";

/** The usual questions, each with the rules that it starts with. Of those that fit a question, the last is its kind. */
export const QUESTION_KINDS = {
  "Yes or no": { type: "boolean" },
  Text: { type: "string" },
  "Long text": { type: "string", maxLength: 2000 },
  Number: { type: "number" },
  "Whole number": { type: "integer" },
  Date: { type: "string", format: "date" },
  "Date and time": { type: "string", format: "date-time" },
  "Email address": { type: "string", format: "email" },
  "One of a list": { type: "string", enum: ["First", "Second"] },
  "Several of a list": { type: "array", uniqueItems: true, items: { type: "string", enum: ["First", "Second"] } },
} satisfies Record<string, JsonObject>;

export type QuestionKind = keyof typeof QUESTION_KINDS;

/** Undefined for one that is edited as YAML. */
export function kindOf(question: Json | undefined): QuestionKind | undefined {
  const fits = (given: Json | undefined, rules: JsonObject): boolean =>
    fieldsOf(rules).every(([keyword, rule]) => {
      const own = at(given, keyword);
      if (keyword === "maxLength") return typeof own === "number" && own > 200;
      if (keyword === "enum") return own !== undefined;
      return isObject(rule) ? fits(own, rule) : equal(own, rule);
    });
  return (Object.keys(QUESTION_KINDS) as QuestionKind[]).findLast((kind) => fits(question, QUESTION_KINDS[kind]));
}

export function asKind(question: Json | undefined, kind: QuestionKind): JsonObject {
  const words = fieldsOf(question).filter(([keyword]) => keyword === "title" || keyword === "description");
  return { ...QUESTION_KINDS[kind], ...Object.fromEntries(words) };
}

export function withNewQuestion(form: Json | undefined): JsonObject {
  const name = freeName("answer", questionsOf(form));
  return withValue({ type: "object", ...asObject(form) }, ["properties", name], QUESTION_KINDS["Yes or no"]);
}

/** A form goes with its last question. */
export function withoutQuestion(form: Json | undefined, name: string): JsonObject | undefined {
  const rest = withMentions(withValue(asObject(form), ["properties", name], undefined), name, []);
  return questionsOf(rest).length > 0 ? rest : undefined;
}

export function withQuestionRenamed(form: Json | undefined, from: string, to: string): JsonObject {
  return withMentions({ ...asObject(form), properties: withFieldRenamed(at(form, "properties"), from, to) }, from, [
    to,
  ]);
}

export function withRequired(form: Json | undefined, name: string, isRequired: boolean): JsonObject {
  const others = itemsOf(at(form, "required")).filter((other) => other !== name);
  return withList(asObject(form), "required", isRequired ? [...others, name] : others);
}

/** The order of a map's fields is no part of a flow, so a form that was reordered says its own. */
export function withQuestionMovedUp(form: Json | undefined, name: string): JsonObject {
  const names = questionsOf(form);
  const place = names.indexOf(name);
  return withList(asObject(form), "x-order", names.toSpliced(place, 1).toSpliced(place - 1, 0, name));
}

function withMentions(form: JsonObject, name: string, instead: string[]): JsonObject {
  return ["required", "x-order"].reduce(
    (changed, list) =>
      withList(
        changed,
        list,
        itemsOf(at(form, list)).flatMap((other) => (other === name ? instead : [other])),
      ),
    form,
  );
}

function withList(form: JsonObject, keyword: string, list: Json[]): JsonObject {
  return withValue(form, [keyword], list.length > 0 ? list : undefined);
}

function asObject(form: Json | undefined): JsonObject {
  return isObject(form) ? form : {};
}
