import { causeOf } from "./flow";
import { at, fieldsOf, isObject, itemsOf, textOf, type Json } from "./json";
import { SHAPES, type Kind } from "./parts";

/** A member of a map or a list. `place` is its name or its index. */
export interface Member {
  place: string;
  value: () => Json;
}

/** Two members that have the same sign are taken for the same. */
type Sign = (value: Json) => string | undefined;

const whole = without();

/** The fields of a step that hold nothing but the ids of other steps. */
const LINKING_FIELDS = [
  ...(SHAPES.step.links ?? []),
  ...Object.entries(SHAPES.step.members ?? {}).flatMap(([slot, kind]) => (kind === "branch" ? slot : [])),
].map((pointer) => pointer.slice(1));

/** From the surest to the least sure. */
const SIGNS: Record<Kind, Sign[]> = {
  flow: [],
  step: [without("formerly"), without("formerly", ...LINKING_FIELDS)],
  trigger: [whole],
  catch: [whole, (value) => only("next")(value)?.concat(causeOf(value))],
  case: [whole, only("name"), only("when"), without("when"), without("name"), without("next")],
  entry: [whole],
  question: [whole],
  branch: [whole, firstStep, only("name"), only("when"), (value) => (isObject(value) ? undefined : "")],
  rule: [whole, only("name"), without("then"), without("when")],
  ranking: [whole, only("output"), only("values")],
  name: [whole, () => ""],
  delay: [whole, () => ""],
};

/**
 * Tells which earlier member each later one is. Where that is in doubt, it is a new one: an edit of the old one then
 * clashes, which is better than landing on another.
 */
export class Matching<Old extends Member> {
  readonly found = new Map<Member, Old>();

  constructor(
    private earlier: Old[],
    private later: Member[],
  ) {}

  byName(): void {
    this.pair(({ place }) => place, true);
  }

  byFormerId(): void {
    const wasOnce = (one: Member, other: Member) => itemsOf(at(one.value(), "formerly")).includes(other.place);
    for (const member of this.later) {
      const old = this.earlier.find((each) => wasOnce(member, each) || wasOnce(each, member));
      if (old) this.take([[member, old]]);
    }
  }

  byContent(kind: Kind): void {
    for (const sign of SIGNS[kind]) {
      this.pair(({ place, value }) => sign(value())?.concat(place), true);
      this.pair(({ value }) => sign(value()), sign === whole);
    }
  }

  /** Those that are left may have been put back just as they were. */
  among(removed: Old[], isNamed: boolean): void {
    this.earlier = removed;
    this.pair(({ place, value }) => whole(value()) + (isNamed ? place : ""), true);
  }

  /** Several with one sign are paired in their order only if it makes no difference which is which. */
  private pair(signOf: (member: Member) => string | undefined, areAlike: boolean): void {
    if (this.earlier.length === 0 || this.later.length === 0) return;
    const earlier = groups(this.earlier, signOf);
    this.take(
      [...groups(this.later, signOf)].flatMap(([sign, members]) => {
        const olds = earlier.get(sign) ?? [];
        if (sign === undefined || (!areAlike && members.length + olds.length > 2)) return [];
        return members.flatMap((member, i) => (olds[i] ? [[member, olds[i]] as const] : []));
      }),
    );
  }

  private take(pairs: (readonly [Member, Old])[]): void {
    const taken = new Set(pairs.flat());
    for (const [member, old] of pairs) this.found.set(member, old);
    this.earlier = this.earlier.filter((member) => !taken.has(member));
    this.later = this.later.filter((member) => !taken.has(member));
  }
}

function groups<T>(members: T[], signOf: (member: T) => string | undefined): Map<string | undefined, T[]> {
  const bySign = new Map<string | undefined, T[]>();
  for (const member of members) {
    const sign = signOf(member);
    bySign.set(sign, [...(bySign.get(sign) ?? []), member]);
  }
  return bySign;
}

function firstStep(branch: Json): string | undefined {
  return textOf(isObject(branch) ? branch.next : branch);
}

function only(name: string): Sign {
  return (value) => (at(value, name) === undefined ? undefined : JSON.stringify(at(value, name)));
}

/** The order of fields makes no difference. */
function without(...names: string[]): (value: Json) => string {
  const text = (value: Json): string =>
    Array.isArray(value)
      ? `[${value.map(text).join()}]`
      : isObject(value)
        ? `{${fieldsOf(value)
            .flatMap(([name, inner]) => (names.includes(name) ? [] : JSON.stringify(name) + text(inner)))
            .sort()
            .join()}}`
        : JSON.stringify(value);
  return text;
}
