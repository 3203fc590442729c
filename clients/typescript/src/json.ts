import { isInteger, isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

/** No number loses its value. With `keepZeros`, none loses its spelling either. */
export function read(text: string, keepZeros: boolean): unknown {
  return parse(text, null, (digits) => {
    if (keepZeros ? String(Number(digits)) === digits && isSafeNumber(digits) : isSafeNumber(digits)) {
      return Number(digits);
    }
    return isInteger(digits) ? BigInt(digits) : new LosslessNumber(digits);
  });
}

/** Refuses what JSON.stringify would silently turn into null or {}. */
export function write(value: unknown): string {
  const text = stringify(value, (name, field: unknown) => {
    if (typeof field === "number" && !Number.isFinite(field)) {
      throw new TypeError(`The value of '${name}' is ${field}, which has no JSON form`);
    }
    if (field instanceof Map || field instanceof Set || field instanceof Promise) {
      throw new TypeError(`The value of '${name}' is a ${field.constructor.name}, which has no JSON form`);
    }
    return field;
  });
  return text ?? "null";
}
