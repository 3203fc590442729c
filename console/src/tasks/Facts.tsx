import { fieldsOf, isObject, show, type Json } from "../model/json";
import { FirstFew } from "../ui/FirstFew";
import { sentenceCase } from "../ui/format";

const LONGEST_SUMMARY = 200;

/** A task's input, for a reader who knows no JSON. */
export function Facts({ value }: { value: Json }) {
  if (Array.isArray(value) && value.length > 0) {
    return (
      <div className="fact-list">
        <FirstFew items={value} noun="item">
          {(item, i) => (
            <div key={i}>
              <Facts value={item} />
            </div>
          )}
        </FirstFew>
      </div>
    );
  }
  if (!isObject(value)) return wordsFor(value);
  return (
    <dl className="task-facts">
      {fieldsOf(value).map(([name, inner]) => (
        <div key={name}>
          <dt>{sentenceCase(name)}</dt>
          <dd>
            <Facts value={inner} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function summaryOf(input: Json): string {
  const facts = isObject(input)
    ? fieldsOf(input)
        .filter(([, value]) => !isObject(value) && !Array.isArray(value))
        .map(([name, value]) => `${sentenceCase(name)}: ${wordsFor(value)}`)
    : [show(input ?? undefined)];
  return facts.join(" · ").slice(0, LONGEST_SUMMARY);
}

function wordsFor(value: Json): string {
  if (value === null || Array.isArray(value)) return "None";
  return typeof value === "boolean" ? (value ? "Yes" : "No") : show(value);
}
