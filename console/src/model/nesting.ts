// Scopes nest the steps of a flow file, and yet an id names one step in the whole flow.
import { at, fieldsOf, type Json, type JsonObject, type Path } from "./json";

export interface PlacedStep {
  id: string;
  path: Path;
  step: Json;
}

interface Index {
  all: PlacedStep[];
  /** Of two that a draft has under one id, the first. */
  byId: Map<string, PlacedStep>;
}

const indexes = new WeakMap<JsonObject, Index>();

function indexOf(flow: JsonObject): Index {
  const known = indexes.get(flow);
  if (known) return known;
  const within = (holder: Json, outer: Path): PlacedStep[] =>
    fieldsOf(at(holder, "steps")).flatMap(([id, step]) => {
      const path = [...outer, "steps", id];
      return [{ id, path, step }, ...within(step, path)];
    });
  const all = within(flow, []);
  const byId = new Map<string, PlacedStep>();
  for (const placed of all) if (!byId.has(placed.id)) byId.set(placed.id, placed);
  indexes.set(flow, { all, byId });
  return { all, byId };
}

/** In the order of the file, so a scope comes before its steps. */
export function stepsIn(flow: JsonObject): PlacedStep[] {
  return indexOf(flow).all;
}

export function stepIds(flow: JsonObject): string[] {
  return [...indexOf(flow).byId.keys()];
}

export function stepOf(flow: JsonObject, id: string): Json | undefined {
  return indexOf(flow).byId.get(id)?.step;
}

/** Without an id it is the path of the flow, which holds steps as a scope does. */
export function stepPath(flow: JsonObject, id: string | undefined): Path {
  return id === undefined ? [] : (indexOf(flow).byId.get(id)?.path ?? ["steps", id]);
}

/** The steps that a path goes into, from the outermost, and the rest of it. */
export function splitPath(path: Path): { ids: string[]; rest: Path } {
  const [first, id, ...inner] = path;
  if (first !== "steps" || id === undefined) return { ids: [], rest: path };
  const { ids, rest } = splitPath(inner);
  return { ids: [id, ...ids], rest };
}

/** From the outermost. */
export function scopesAround(flow: JsonObject, id: string): string[] {
  return splitPath(stepPath(flow, id)).ids.slice(0, -1);
}

export function scopeOf(flow: JsonObject, id: string): string | undefined {
  return stepPath(flow, id).at(-3);
}

/** Those steps, and all that are inside them. */
export function withInner(flow: JsonObject, ids: string[]): string[] {
  const given = new Set(ids);
  return stepIds(flow).filter((id) => [id, ...scopesAround(flow, id)].some((each) => given.has(each)));
}

/** Those of the steps that are inside none of the others. */
export function outermost(flow: JsonObject, ids: string[]): string[] {
  const given = new Set(ids);
  return stepIds(flow).filter((id) => given.has(id) && !scopesAround(flow, id).some((scope) => given.has(scope)));
}
