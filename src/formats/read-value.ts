import type * as z from "zod";
import { type Diagnostic, error, isError, type Path, quote } from "../model/diagnostic.ts";
import { isMapping, mentionsPlaceholder, type Strictness } from "../model/fields.ts";

/** Reads a value as people write it. After an error the result is still whole, with placeholders for what was wrong. */
export type ReadValue<T> = (value: unknown, diagnostics: Diagnostic[]) => T;

/** `schemaOf` is asked for each strictness when that is first needed. */
export function valueReader<T>(schemaOf: (strictness: Strictness) => z.ZodType<T>): ReadValue<T> {
  const schemas: Partial<Record<Strictness, z.ZodType<T>>> = {};
  const schema = (strictness: Strictness): z.ZodType<T> => (schemas[strictness] ??= schemaOf(strictness));
  return (value, diagnostics) => {
    const exact = schema("exact").safeParse(value);
    if (exact.success) return exact.data;
    const lenient = schema("lenient").safeParse(value, { reportInput: true });
    if (lenient.success) return lenient.data;
    for (const issue of lenient.error.issues) report(issue, [], diagnostics);
    return schema("salvaging").parse(value);
  };
}

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  boolean: "true or false",
  int: "a whole number",
  number: "a number",
  array: "a list",
};

function report(issue: z.core.$ZodIssue, base: Path, diagnostics: Diagnostic[]): void {
  const at = [...base, ...(issue.path as Path)];
  if (issue.code === "invalid_union") {
    // Each union of ours is of a list and a name, in that order.
    for (const inner of issue.errors[Array.isArray(issue.input) ? 0 : 1] ?? []) report(inner, at, diagnostics);
  } else if (issue.code === "invalid_type") {
    diagnostics.push(mismatch(TYPE_NAMES[issue.expected] ?? "a mapping", issue.input, at));
  } else if (issue.code === "invalid_value") {
    diagnostics.push(mismatch(issue.values.map((allowed) => quote(String(allowed))).join(" or "), issue.input, at));
  } else if (issue.code === "custom" && issue.params?.diagnostic) {
    diagnostics.push({ ...issue.params.diagnostic, at });
  } else {
    const isLimit = issue.code === "too_big" && issue.origin === "string";
    diagnostics.push(error(isLimit ? "limit-exceeded" : "invalid-value", at, issue.message));
  }
}

function mismatch(expected: string, found: unknown, at: Path): Diagnostic {
  const key = at.findLast((step) => typeof step === "string");
  if (found === undefined) return error("missing-key", at, `The key ${quote(key ?? "")} is missing.`);
  const isScalar = found === null || typeof found !== "object";
  const hint = expected === "text" && isScalar ? " If that is a name, put it in quotes." : "";
  return error("invalid-value", at, `Expected ${expected}, but found ${describe(found)}.${hint}`);
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isMapping(value)) return "a mapping";
  return typeof value === "string" ? quote(value) : String(value);
}

/** Leaves out what a later stage says about the placeholder of a value that has been reported already. */
export function withoutEchoes(later: readonly Diagnostic[], earlier: readonly Diagnostic[]): Diagnostic[] {
  const unreadable = new Set(
    earlier.filter((each) => isError(each) && each.at.length > 0).map(({ at }) => JSON.stringify(at)),
  );
  if (unreadable.size === 0) return [...later];
  const isInsideUnreadable = (at: Path): boolean =>
    at.some((_, index) => unreadable.has(JSON.stringify(at.slice(0, index + 1))));
  return later.filter(({ at, message }) => !isInsideUnreadable(at) && !mentionsPlaceholder(message));
}
