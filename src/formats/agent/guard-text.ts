import { type Diagnostic, error, type Path } from "../../model/diagnostic.ts";
import { foldKey, isMapping } from "../../model/fields.ts";

const OPERATORS = new Map(
  Object.entries({ eq: "==", neq: "!=", gt: ">", gte: ">=", lt: "<", lte: "<=", in: "in", contains: "contains" }),
);

/** A guard of any form as one readable condition. */
export function guardText(guard: unknown, at: Path, diagnostics: Diagnostic[]): string | undefined {
  if (guard === undefined || guard === null) return undefined;
  if (typeof guard !== "object") return expression(String(guard)) || undefined;
  const [form, value] = onlyEntry(guard) ?? [];
  if ((form === "all" || form === "any") && Array.isArray(value) && value.every((entry) => typeof entry === "string")) {
    const terms = value
      .map(expression)
      .map((term) => (value.length > 1 && / (and|or) /.test(term) ? `(${term})` : term));
    return terms.join(form === "all" ? " and " : " or ") || String(form === "all");
  }
  if (form === "context" && isMapping(value)) {
    const terms = Object.entries(value).map(([path, matcher]) => `context.${path} ${comparison(matcher)}`);
    return terms.join(" and ") || "true";
  }
  const message = "A guard is text, `all` or `any` with a list of texts, or `context` with a mapping of matchers.";
  diagnostics.push(error("invalid-value", at, message));
  return undefined;
}

/** The value of a guard that depends on nothing. To the framework, a text without `{{` is true unless it is blank. */
export function guardValue(guard: unknown): boolean | undefined {
  if (guard === undefined || guard === null) return undefined;
  if (typeof guard !== "object") return String(guard).includes("{{") ? undefined : String(guard).trim() !== "";
  const [form, value] = onlyEntry(guard) ?? [];
  if (form === "context") return isMapping(value) && Object.keys(value).length === 0 ? true : undefined;
  if ((form !== "all" && form !== "any") || !Array.isArray(value)) return undefined;
  const values = value.map(guardValue);
  // One true term decides `any`, and one false term decides `all`.
  const decisive = form === "any";
  if (values.includes(decisive)) return decisive;
  return values.includes(undefined) ? undefined : !decisive;
}

export function onlyEntry(value: unknown): [key: string, value: unknown] | undefined {
  const [first, ...others] = isMapping(value) ? Object.entries(value) : [];
  return first && others.length === 0 ? [foldKey(first[0]), first[1]] : undefined;
}

/** What stands in the braces, if they enclose all of the template. */
export function enclosedText(template: string): string | undefined {
  const text = template.trim();
  return text.startsWith("{{") && text.indexOf("}}") === text.length - 2 ? text.slice(2, -2) : undefined;
}

/** On one line, and without braces that enclose all of it. */
function expression(template: string): string {
  return (enclosedText(template) ?? template)
    .trim()
    .split("\n")
    .map((line) => line.trim())
    .join(" ");
}

/** Anything but exactly one known operator is a value to compare with, as the framework has it. */
function comparison(matcher: unknown): string {
  const [key = "", operand] = onlyEntry(matcher) ?? [];
  if (key === "exists" && /^(true|false)$/i.test(String(operand)))
    return /^t/i.test(String(operand)) ? "exists" : "does not exist";
  const operator = OPERATORS.get(key);
  return operator ? `${operator} ${literal(operand)}` : `== ${literal(matcher)}`;
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (isMapping(value))
    return `{${Object.entries(value)
      .map(([key, entry]) => `${key}: ${literal(entry)}`)
      .join(", ")}}`;
  return /^(true|false|null|-?(0|[1-9]\d*)(\.\d+)?)$/i.test(String(value))
    ? String(value).toLowerCase()
    : JSON.stringify(value);
}
