import { Validator } from "@cfworker/json-schema";
// Its index imports the usual validator, for its own tests.
import Form from "@rjsf/core/lib/components/Form.js";
import { createSchemaUtils, type RJSFSchema, type ValidatorType } from "@rjsf/utils";
import { useImperativeHandle, useMemo, useRef, type Ref } from "react";
import type { Problem } from "../api/types";
import type { Json, JsonObject } from "../model/json";
import { CONTROLS, ProblemsContext } from "./controls";
import { toDraw } from "./form";
import { withNumbers } from "./typedNumbers";

const plain = (value: unknown): unknown => JSON.parse(JSON.stringify(value ?? null));

/**
 * It only chooses which conditional questions are shown: the server checks answers. The library's usual validator
 * compiles code, which the page's content security policy forbids.
 */
const VALIDATOR: ValidatorType = {
  isValid(schema, held) {
    try {
      return new Validator(plain(schema) as object, "2020-12").validate(plain(withNumbers(held as Json))).valid;
    } catch {
      // A pattern that the server reads and a browser does not.
      return false;
    }
  },
  validateFormData: () => ({ errors: [], errorSchema: {} }),
  rawValidation: () => ({}),
};

/** An answer has only what was given or is a written default: the library would answer yes and no by itself. */
const DEFAULTS = {
  emptyObjectFields: "skipEmptyDefaults",
  constAsDefaults: "never",
  requiredBooleanDefault: "skip",
} as const;

interface Props {
  form: Json;
  /** The question that is asked elsewhere. */
  without?: string;
  problems: Problem[];
  answer: Ref<() => JsonObject>;
}

/** The questions of a form. They keep what is typed themselves. */
export default function Questions({ form, without, problems, answer }: Props) {
  const schema = useMemo(() => plain(toDraw(form, without)) as RJSFSchema, [form, without]);
  const drawn = useRef<Form>(null);
  useImperativeHandle(answer, () => () => {
    const shown: unknown = createSchemaUtils(VALIDATOR, schema).omitExtraData(schema, drawn.current?.state.formData);
    return withNumbers((shown ?? {}) as Json) as JsonObject;
  });
  return (
    <ProblemsContext value={problems}>
      <Form
        ref={drawn}
        tagName="div"
        schema={schema}
        validator={VALIDATOR}
        experimental_defaultFormStateBehavior={DEFAULTS}
        {...CONTROLS}
      >
        <></>
      </Form>
    </ProblemsContext>
  );
}
