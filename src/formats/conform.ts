import { z } from "zod";
import { isMapping } from "../model/bundle.ts";
import { type Diagnostic, error, isError, type Path, quote, warning } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { foldKey } from "./text/document.ts";

/**
 * Parses `value` as people write it: keys in another case, flags and numbers as text, null for "absent".
 * A value that cannot be read is reported and replaced by a placeholder, so that the caller always gets a whole
 * result in which to look for further diagnostics. A strict object warns of unknown keys; any other ignores them.
 */
export function conform<S extends z.ZodType>(schema: S, value: unknown, diagnostics: Diagnostic[]): z.output<S> {
  const direct = schema.safeParse(value);
  return direct.success ? direct.data : (tidy(schema, value, [], diagnostics) as z.output<S>);
}

const FLAGS = new Map(Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }));

function tidy(schema: z.core.$ZodType, value: unknown, at: Path, diagnostics: Diagnostic[]): unknown {
  const isAbsent = value === undefined || value === null;
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) {
    if (isAbsent || (value === "" && !z.safeParse(schema, "").success)) return z.parse(schema, undefined);
    const result = tidy(schema.unwrap(), value, at, diagnostics);
    // Parsing the result once more applies the checks that stand on the wrapper.
    return typeof result === "object" ? result : (z.safeParse(schema, result).data ?? z.parse(schema, undefined));
  }
  if (schema instanceof z.ZodPipe) return tidy(schema.out, z.parse(schema.in, value), at, diagnostics);
  if (schema instanceof z.ZodUnion) {
    const fitting = schema.options.find((option) => option instanceof z.ZodArray === Array.isArray(value));
    return tidy(fitting ?? z.never(), value, at, diagnostics);
  }
  if (schema instanceof z.ZodObject) {
    if (isMapping(value)) return tidyObject(schema, value, at, diagnostics);
    diagnostics.push(mismatch("a mapping", value, at));
    return tidyObject(schema, {}, at, []);
  }
  if (schema instanceof z.ZodMap) {
    if (!(value instanceof Map)) diagnostics.push(mismatch("a mapping", value, at));
    const entries = value instanceof Map ? [...(value as Map<string, unknown>)] : [];
    return new Map(
      entries.map(([key, entry]) => [
        tidy(schema.keyType, key, [...at, key], diagnostics),
        tidy(schema.valueType, entry, [...at, key], diagnostics),
      ]),
    );
  }
  if (schema instanceof z.ZodArray) {
    if (!Array.isArray(value)) diagnostics.push(mismatch("a list", value, at));
    else if (value.length === 0) tidyScalar(schema, value, at, diagnostics);
    const entries: unknown[] = Array.isArray(value) ? value : [];
    return entries.map((entry, index) => tidy(schema.element, entry, [...at, index], diagnostics));
  }
  return tidyScalar(schema, value, at, diagnostics);
}

function tidyObject(schema: z.ZodObject, value: Record<string, unknown>, at: Path, diagnostics: Diagnostic[]): unknown {
  const keys = Object.keys(schema.shape);
  const given = new Map<string, string>();
  for (const written of Object.keys(value)) {
    const key = keys.includes(written) ? written : keys.find((known) => foldKey(known) === foldKey(written));
    if (key === undefined) {
      if (!(schema.def.catchall instanceof z.ZodNever)) continue;
      const hint = suggestFrom(() => keys, 2)(written);
      diagnostics.push(
        warning("unknown-key", [...at, written], `The key ${quote(written)} is unknown and was ignored.${hint}`),
      );
    } else if (given.has(key)) {
      const message = `${quote(written)} and ${quote(given.get(key) ?? key)} are the same key. Keep one.`;
      diagnostics.push(error("duplicate-name", [...at, written], message));
    } else given.set(key, written);
  }
  return Object.fromEntries(
    keys.map((key) => {
      const written = given.get(key);
      return [
        key,
        tidy(schema.shape[key], written === undefined ? undefined : value[written], [...at, key], diagnostics),
      ];
    }),
  );
}

function tidyScalar(schema: z.core.$ZodType, value: unknown, at: Path, diagnostics: Diagnostic[]): unknown {
  const result = z.safeParse(schema, respell(schema, value));
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  if (issue.code === "invalid_type") {
    const expected = { string: "text", boolean: "true or false", int: "a whole number" }[issue.expected as string];
    diagnostics.push(mismatch(expected ?? `a ${issue.expected}`, value, at));
  } else if (issue.code === "invalid_value") {
    diagnostics.push(mismatch(issue.values.map((allowed) => quote(String(allowed))).join(" or "), value, at));
  } else {
    const isLimit = issue.code === "too_big" && issue.origin === "string";
    diagnostics.push(error(isLimit ? "limit-exceeded" : "invalid-value", at, issue.message));
  }
  return schema instanceof z.ZodString ? `(unreadable ${at.join(".")})` : undefined;
}

/** The value in the type that its schema expects, where that leaves no doubt. */
function respell(schema: z.core.$ZodType, value: unknown): unknown {
  if (schema instanceof z.ZodString) return Number.isSafeInteger(value) ? String(value) : value;
  if (schema instanceof z.ZodBoolean && (value === 0 || value === 1)) return value === 1;
  if (typeof value !== "string") return value;
  const word = value.trim().toLowerCase();
  if (schema instanceof z.ZodBoolean) return FLAGS.get(word) ?? { 0: false, 1: true }[Number(word)] ?? value;
  if (schema instanceof z.ZodNumber) return /^[-+]?\d+(\.\d+)?$/.test(word) ? Number(word) : value;
  return schema instanceof z.ZodEnum || schema instanceof z.ZodLiteral ? word : value;
}

function mismatch(expected: string, found: unknown, at: Path): Diagnostic {
  const key = at.findLast((step) => typeof step === "string");
  if (found === undefined) return error("missing-key", at, `The key ${quote(key ?? "")} is missing.`);
  const description = Array.isArray(found)
    ? "a list"
    : isMapping(found)
      ? "a mapping"
      : typeof found === "string"
        ? quote(found)
        : String(found);
  const hint =
    expected === "text" && (found === null || typeof found !== "object") ? " If that is a name, put it in quotes." : "";
  return error("invalid-value", at, `Expected ${expected}, but found ${description}.${hint}`);
}

/** `conform` leaves a placeholder for a value that it cannot read. What a later step says of that is no news. */
export function withoutEchoes(later: readonly Diagnostic[], read: readonly Diagnostic[]): Diagnostic[] {
  const unreadable = new Set(
    read
      .filter((diagnostic) => isError(diagnostic) && diagnostic.at.length > 0)
      .map((diagnostic) => JSON.stringify(diagnostic.at)),
  );
  if (unreadable.size === 0) return [...later];
  return later.filter(({ at }) => !at.some((_, index) => unreadable.has(JSON.stringify(at.slice(0, index + 1)))));
}
