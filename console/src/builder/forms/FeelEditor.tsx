import { feel } from "@bpmn-io/lang-feel";
import { completeFromList, snippetCompletion, type CompletionSource } from "@codemirror/autocomplete";
import { variableNames } from "../../model/flow";
import { CodeEditor } from "../../ui/CodeEditor";
import { useForm } from "./scope";

const KEYWORDS = "if then else and or for in return some every satisfies between null true false".split(" ");
const FUNCTIONS =
  `not(value); is defined(value); get or else(value, default); string(value); number(text); from json(text);
  to json(value); string length(text); substring(text, start, length); substring before(text, match);
  substring after(text, match); upper case(text); lower case(text); trim(text); is blank(text); contains(text, match);
  starts with(text, match); ends with(text, match); matches(text, pattern); replace(text, pattern, replacement);
  split(text, pattern); extract(text, pattern); string join(list, delimiter); abs(number); floor(number); ceiling(number);
  decimal(number, scale); round half up(number, scale); modulo(dividend, divisor); count(list); is empty(list); sum(list);
  min(list); max(list); mean(list); all(list); any(list); list contains(list, item); index of(list, item);
  append(list, item); concatenate(list, other); sublist(list, start); remove(list, position); reverse(list); flatten(list);
  distinct values(list); union(list, other); get value(map, key); get entries(map); context put(map, key, value);
  context merge(map, other); variables(); business key(); now(); today(); date(text); time(text); date and time(text);
  duration(text); day of week(date); last day of month(date); url encode(text); is(value, other); range(text);
  list replace(list, position, item)`.split(/;\s+/);

function completions(variables: string[]): CompletionSource {
  return completeFromList([
    ...variables.map((name) => ({ label: name, apply: /^\p{L}\w*$/u.test(name) ? name : `\`${name}\``, boost: 2 })),
    ...KEYWORDS.map((label) => ({ label, boost: 1 })),
    ...FUNCTIONS.map((signature) => {
      const [label = "", parameters = ""] = signature.split(/(?=\()/);
      return snippetCompletion(label + parameters.replace(/\w+/g, "${$&}"), { label, detail: parameters });
    }),
  ]);
}

interface Props {
  label: string;
  source: string;
  placeholder?: string;
  onChange: (source: string) => void;
}

export function FeelEditor({ label, source, placeholder, onChange }: Props) {
  const { flow } = useForm();
  return (
    <CodeEditor
      className="feel"
      label={label}
      text={source}
      placeholder={placeholder}
      onChange={onChange}
      language={() => feel({ parserDialect: "camunda", completions: [completions(variableNames(flow))] })}
    />
  );
}
