import {
  boolCoreTag,
  defineScalarTag,
  floatCoreTag,
  intCoreTag,
  NOT_RESOLVED,
  realMapTag,
  type ScalarTagDefinition,
} from "js-yaml";
import type { Path } from "../../model/diagnostic.ts";

/** Whether the value at a path is data, and not a name. An unquoted `3` or `true` there is a number or a boolean. */
export type IsData = (path: Path) => boolean;

/** A scalar that can be read as a name or as data. Only its path tells which is meant. */
class Literal {
  readonly text: string;
  readonly value: unknown;

  constructor(text: string, value: unknown) {
    this.text = text;
    this.value = value;
  }
}

function keepingText(tag: ScalarTagDefinition<boolean> | ScalarTagDefinition<number>): ScalarTagDefinition<Literal> {
  return defineScalarTag(tag.tagName, {
    implicit: true,
    identify: () => false,
    resolve(text, ...rest) {
      const value = tag.resolve(text, ...rest);
      return value === NOT_RESOLVED ? NOT_RESOLVED : new Literal(text, value);
    },
  });
}

/** Mappings become Maps, since a key can be a literal too. */
export const LITERAL_TAGS = [realMapTag, ...[boolCoreTag, intCoreTag, floatCoreTag].map(keepingText)];

const MAY_BE_LITERAL = /^([-+.\d]|true$|false$)/i;

/** Whether a document that was read as text alone needs a second reading. Most have no data, and are spared it. */
export function hasLiteralData(value: unknown, isData: IsData, path: (string | number)[] = []): boolean {
  if (typeof value === "string") return MAY_BE_LITERAL.test(value) && isData(path);
  if (typeof value !== "object" || value === null) return false;
  for (const [step, entry] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    path.push(step);
    if (hasLiteralData(entry, isData, path)) return true;
    path.pop();
  }
  return false;
}

/** What was read with `LITERAL_TAGS`, as plain values. A key is always a name. */
export function settleLiterals(value: unknown, isData: IsData, path: Path = []): unknown {
  if (value instanceof Literal) return isData(path) ? value.value : value.text;
  if (Array.isArray(value)) return value.map((entry, index) => settleLiterals(entry, isData, [...path, index]));
  if (!(value instanceof Map)) return value;
  return Object.fromEntries(
    Array.from(value, ([key, entry]) => {
      const name = key instanceof Literal ? key.text : String(key);
      return [name, settleLiterals(entry, isData, [...path, name])];
    }),
  );
}
