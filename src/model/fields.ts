import * as z from "zod";
import { type Diagnostic, error, quote, warning } from "./diagnostic.ts";
import { suggestFrom } from "./nearest-name.ts";

/**
 * How a schema takes its input.
 * - `exact` takes only the documented spelling. It is the fastest.
 * - `lenient` also takes what people write: keys in another case, flags and numbers as text, null for "absent".
 * - `salvaging` never fails. It puts a placeholder for each wrong value, so that further errors can be looked for.
 */
export type Strictness = "exact" | "lenient" | "salvaging";

export type Fields = ReturnType<typeof fieldsFor>;

type Mapping = Record<string, unknown>;
type Respell = (value: unknown) => unknown;

interface MappingOptions {
  /** Unknown keys are dropped without a warning. */
  open?: boolean;
  /** What an unknown key is otherwise. By default, a warning. */
  otherKeys?: "warning" | "error";
}

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Map);
}

/** Spellings of one of a format's own keys, such as `Fork Joins` and `forkJoins`, fold to the same text. */
export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]+/g, "");
}

const FLAG_WORDS = z.stringbool({ truthy: ["true", "yes", "on", "1"], falsy: ["false", "no", "off", "0", ""] });

const asWord: Respell = (value) => (typeof value === "string" ? value.trim().toLowerCase() : value);
const asText: Respell = (value) => (Number.isSafeInteger(value) ? String(value) : value);
const asFlag: Respell = (value) => FLAG_WORDS.safeParse(asWord(asText(asNumber(value)))).data ?? value;
const asNumber: Respell = (value) =>
  typeof value === "string" && /^\s*[-+]?\d+(\.\d+)?\s*$/.test(value) ? Number(value) : value;
const asAbsent: Respell = (value) => (value === null || value === "" ? undefined : value);

let placeholders = 0;

/** Half of a surrogate pair, which no valid name holds, and a number, so that two placeholders are no duplicates. */
function placeholderName(): string {
  return `\ud800${placeholders++}`;
}

/** Whether a message quotes a placeholder. */
export function mentionsPlaceholder(message: string): boolean {
  return message.includes('"\\ud800');
}

/** The pieces from which every format's schema is built. */
export function fieldsFor(strictness: Strictness) {
  function respelled<S extends z.ZodType>(schema: S, respell: Respell, placeholder?: () => unknown): S {
    if (strictness === "exact") return schema;
    const lenient = z.preprocess(respell, schema as z.ZodType);
    return (strictness === "salvaging" && placeholder ? lenient.catch(placeholder) : lenient) as unknown as S;
  }

  const noEntries = (): never[] => [];
  const nothing = (): undefined => undefined;
  const text = (schema: z.ZodString) => respelled(schema, asText, placeholderName);
  const optional = <S extends z.ZodType>(schema: S) => respelled(schema.optional(), asAbsent, nothing).optional();

  function mapping<S extends z.ZodRawShape>(
    shape: S,
    { open = false, otherKeys }: MappingOptions = {},
  ): z.ZodObject<S> {
    const keys = new Map(Object.keys(shape).map((key) => [foldKey(key), key]));
    const schemas = {
      exact: () => (open ? z.object(shape) : z.strictObject(shape)),
      lenient: () =>
        z.looseObject(shape).superRefine(reportOtherKeys(keys, otherKeys), { when: ({ value }) => isMapping(value) }),
      salvaging: () => z.object(shape),
    };
    // zod passes over a key that is absent, and a missing value needs its placeholder too.
    const blank =
      strictness === "salvaging" ? Object.fromEntries(Object.keys(shape).map((key) => [key, undefined])) : undefined;
    const prepare: Respell = (value) => {
      if (!isMapping(value)) return blank ?? value;
      return { ...blank, ...withOwnKeys(value, keys, open) };
    };
    const schema = schemas[strictness]();
    return (strictness === "exact" ? schema : z.preprocess(prepare, schema)) as z.ZodObject<S>;
  }

  return {
    text,
    optional,
    mapping,
    /** Prose, for which the empty text is a value of its own. */
    optionalText: (schema: z.ZodString) => respelled(text(schema).optional(), (value) => value ?? undefined).optional(),
    /** Code, of which JSON can spell the shortest, such as `true`, without quotes. */
    optionalSource: (schema: z.ZodString) =>
      respelled(
        schema.optional(),
        (value) => (typeof value === "object" ? (value ?? undefined) : value?.toString()),
        nothing,
      ).optional(),
    number: respelled(z.number(), asNumber),
    boolean: optional(respelled(z.boolean(), asFlag)),
    integer: (schema: z.ZodInt) => optional(respelled(schema, asNumber)),
    word: <const W extends string>(...words: W[]) => optional(respelled(z.enum(words), asWord)),
    /** A list that must be given. */
    array: <S extends z.ZodArray>(schema: S) => respelled(schema, (value) => value, noEntries),
    /** A list that is empty unless given. */
    list: <S extends z.ZodType>(entry: S) => respelled(z.array(entry).default([]), asAbsent, noEntries).default([]),
    /** One entry needs no list. */
    oneOrMore: <S extends z.ZodType>(entry: S) =>
      optional(
        z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(entry)),
      ),
    /** A mapping, or just the value of its `key`. */
    shorthand: <S extends z.ZodRawShape>(key: string, shape: S, options?: MappingOptions) =>
      z.preprocess((value) => (typeof value === "object" && value ? value : { [key]: value }), mapping(shape, options)),
    /** Users' names as keys. A Map, because `__proto__` is a legal name. */
    dictionary: <S extends z.ZodType>(key: z.ZodString, entry: S) =>
      respelled(
        z.preprocess((value) => (isMapping(value) ? new Map(Object.entries(value)) : value), z.map(key, entry)),
        (value) => value,
        () => new Map(),
      ),
  };
}

/** The mapping with the format's own spelling of each key. A key's second spelling stays, to be reported. */
function withOwnKeys(value: Mapping, keys: ReadonlyMap<string, string>, dropsUnknown: boolean): Mapping {
  const entries = new Map<string, unknown>();
  for (const [written, entry] of Object.entries(value)) {
    const key = keys.get(foldKey(written));
    if (key === undefined && dropsUnknown) continue;
    const isFree = key !== undefined && !entries.has(key) && !Object.hasOwn(value, key);
    entries.set(isFree ? key : written, entry);
  }
  return Object.fromEntries(entries);
}

/** Without these the model loses a timer, and it is easy to take one for the other. */
const KEYS_OF_OTHERS = new Map([
  ["after", " A timer's `after` goes on a transition."],
  ["every", " A period's `every` goes on an event."],
]);

/** A refinement whose issues carry their diagnostics, since an unknown key is mostly a warning. */
function reportOtherKeys(
  keys: ReadonlyMap<string, string>,
  severity?: Diagnostic["severity"],
): (value: object, context: z.RefinementCtx) => void {
  return (value, context) => {
    for (const written of Object.keys(value)) {
      const key = keys.get(foldKey(written));
      if (key === written) continue;
      const hint = KEYS_OF_OTHERS.get(written) ?? suggestFrom(() => keys.values(), 2)(written);
      const diagnostic: Diagnostic = key
        ? error("duplicate-name", [], `${quote(written)} and ${quote(key)} are the same key. Keep one.`)
        : severity === "error"
          ? error("unknown-key", [], `The key ${quote(written)} is unknown.${hint}`)
          : warning("unknown-key", [], `The key ${quote(written)} is unknown and was ignored.${hint}`);
      context.addIssue({ code: "custom", path: [written], params: { diagnostic } });
    }
  };
}
