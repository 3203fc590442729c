import { json } from "@codemirror/lang-json";
import { parseJson, type Json } from "../model/json";
import { CodeEditor } from "./CodeEditor";

interface Props {
  label: string;
  text: string;
  onChange: (text: string) => void;
  placeholder?: string;
}

export function JsonField(props: Props) {
  return (
    <div className="field">
      <span className="label">
        {props.label} <span className="muted">(JSON)</span>
      </span>
      <CodeEditor className="tall" language={json} {...props} />
    </div>
  );
}

/** Throws an error that names the field. */
export function readJson(label: string, text: string): Json {
  try {
    return parseJson(text);
  } catch (cause) {
    throw new Error(`${label} must be JSON, with text in double quotes. ${(cause as Error).message}`, { cause });
  }
}
