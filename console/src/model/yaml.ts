import { CST, Document, Lexer, isMap, isNode, isScalar, isSeq, parseDocument, visit, type ScalarTag } from "yaml";
import { Digits, numberOf, pointerOf, type Json, type Path } from "./json";

const DECIMAL = /^([-+]?)(?=\.?\d)0*(\d*)(?:\.(\d*))?([eE][-+]?\d+)?$/;
const LONGEST_ONE_LINE = 70;

/** Takes the place of YAML's own numbers, which would lose digits. */
const exactNumber: ScalarTag = {
  tag: "tag:yaml.org,2002:float",
  default: true,
  test: DECIMAL,
  identify: (value) => value instanceof Digits,
  resolve(text) {
    const [, sign, whole, fraction, exponent] = DECIMAL.exec(text) ?? [];
    const point = fraction ? "." + fraction : "";
    return numberOf(`${sign === "-" ? sign : ""}${whole === "" ? "0" : String(whole)}${point}${exponent ?? ""}`);
  },
  stringify: ({ value }) => String(value),
};

const OPTIONS = {
  merge: true,
  stringKeys: true,
  prettyErrors: false,
  aliasDuplicateObjects: false,
  customTags: (tags) => [exactNumber, ...tags],
} satisfies Parameters<typeof parseDocument>[1] & ConstructorParameters<typeof Document>[2];

export interface Mark {
  from: number;
  to: number;
  message: string;
}

export type ParsedYaml = { value: Json; errors?: undefined } | { errors: Mark[] };

export function parseYaml(text: string): ParsedYaml {
  const document = parseDocument(text, OPTIONS);
  const errors = [...document.errors, ...document.warnings].map(({ pos: [from, to], message }) => ({
    from,
    to,
    message,
  }));
  visit(document, {
    Scalar(_key, { value, range }) {
      if (typeof value === "number" && !Number.isFinite(value) && range) {
        errors.push({ from: range[0], to: range[1], message: "A number must be finite" });
      }
    },
  });
  try {
    return errors.length > 0 ? { errors } : { value: document.toJS() as Json };
  } catch (error) {
    // An alias that leads nowhere, or expands without end.
    return { errors: [{ from: 0, to: 0, message: (error as Error).message }] };
  }
}

export function hasComment(text: string): boolean {
  return (
    text.includes("#") &&
    [...new Lexer().lex(text)].some((token, i, all) => token.startsWith("#") && all[i - 1] !== CST.SCALAR)
  );
}

/** In blocks, with what is small on one line. */
export function writeYaml(value: Json): string {
  // With merging on, a field named << would be written as a merge.
  const document = new Document(value, { ...OPTIONS, merge: false });
  visit(document, {
    Scalar(_key, node) {
      if (node.value === "<<") node.type = "QUOTE_DOUBLE";
    },
    Collection(_key, node, ancestors) {
      const inner: unknown[] = isMap(node) ? node.items.map((field) => field.value) : node.items;
      node.flow =
        ancestors.length > 3 &&
        inner.every((item) => isScalar(item) && !String(item.value).includes("\n")) &&
        JSON.stringify(node).length <= LONGEST_ONE_LINE;
    },
  });
  return document.toString({ lineWidth: 0 });
}

/** Marks each path's field or, if that is missing, the nearest one around it. */
export function markPaths(text: string, problems: { path: Path; message: string }[]): Mark[] {
  const root = parseDocument(text, OPTIONS).contents;
  return problems.map(({ path, message }) => {
    let node: unknown = root;
    let [from, to] = [0, 0];
    for (const name of path) {
      const field = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
      node = isSeq(node) ? node.items[Number(name)] : field?.value;
      const marked = field && !isScalar(node) ? field.key : node;
      if (isNode(marked) && marked.range) [from, to] = marked.range;
    }
    return { from, to, message };
  });
}

/** The offset in `later` of the same column in the same field's line, provided that this line is as it was. */
export function samePlace(
  earlier: string,
  offset: number,
  later: string,
  follow: (path: Path) => Path | undefined,
): number | undefined {
  const lineStart = (text: string, at: number) => text.slice(0, at).lastIndexOf("\n") + 1;
  const lineEnd = (earlier + "\n").indexOf("\n", offset);
  const field = startsIn(parseDocument(earlier, OPTIONS).contents).findLast(({ start }) => start <= lineEnd);
  const path = field && follow(field.path);
  const moved = startsIn(parseDocument(later, OPTIONS).contents).find(
    (each) => path && pointerOf(each.path) === pointerOf(path),
  );
  if (!field || !moved) return undefined;
  const [from, to] = [lineStart(earlier, field.start), lineStart(later, moved.start)];
  return (later + "\n").startsWith(earlier.slice(from, lineEnd) + "\n", to) ? to + offset - from : undefined;
}

/** The fields and items that begin a line, in the order of the text. */
function startsIn(node: unknown, path: Path = []): { path: Path; start: number }[] {
  if (!(isMap(node) || isSeq(node)) || node.flow) return [];
  const members = isMap(node)
    ? node.items.map(({ key, value }) => ({ name: String(key), first: key, value }))
    : node.items.map((item, i) => ({ name: String(i), first: item, value: item }));
  return members.flatMap(({ name, first, value }) => [
    { path: [...path, name], start: (isNode(first) ? first.range?.[0] : undefined) ?? 0 },
    ...startsIn(value, [...path, name]),
  ]);
}
