import type { TypeDefinition } from "./bundle.ts";
import { isPlainName } from "./code/tokens.ts";
import { type Diagnostic, error, type Path, quote } from "./diagnostic.ts";
import { type Bounds, declaredKind, whyNotHeld } from "./values.ts";

/** Whether a variable or a field may have this name. Dots part it into words. */
export function isDataName(name: string): boolean {
  return name.split(".").every(isPlainName);
}

const STORED_KEYS = ["initial", "external", "opaque", "range", "values", "same_as"] as const;

/** Checks a type's variables, and the data of its events. */
export function checkData({ variables = [], events }: TypeDefinition, diagnostics: Diagnostic[]): void {
  for (const [index, variable] of variables.entries()) {
    checkHolder("variable", variable, ["variables", index], diagnostics);
    const other = variable.computed !== undefined && STORED_KEYS.find((key) => variable[key] !== undefined);
    if (other) {
      const message = `The variable ${quote(variable.name)} is computed, and so has no \`${other}\`.`;
      diagnostics.push(error("conflicting-keys", ["variables", index, other], message));
    }
  }
  for (const [index, event] of events.entries()) {
    const at = ["events", index];
    checkBounds(`The data of ${quote(event.name)}`, event, at, diagnostics);
    if (event.fields && declaredKind(event))
      diagnostics.push(
        error("conflicting-keys", [...at, "fields"], "An event has either `fields`, or one value of its own."),
      );
    const seen = new Set<string>();
    for (const [place, field] of (event.fields ?? []).entries()) {
      checkHolder("field", field, [...at, "fields", place], diagnostics);
      if (seen.has(field.name))
        diagnostics.push(
          error("duplicate-name", [...at, "fields", place], `The field ${quote(field.name)} is declared twice.`),
        );
      seen.add(field.name);
    }
  }
}

function checkHolder(noun: string, holder: Bounds & { name: string }, at: Path, diagnostics: Diagnostic[]): void {
  const subject = `The ${noun} ${quote(holder.name)}`;
  if (!isDataName(holder.name)) {
    const message = `${subject} needs a name of letters, digits and _, which starts with no digit and is no word of a condition.`;
    diagnostics.push(error("invalid-value", [...at, "name"], message));
  }
  checkBounds(subject, holder, at, diagnostics);
}

function checkBounds(subject: string, bounds: Bounds, at: Path, diagnostics: Diagnostic[]): void {
  const { range, values, initial = null } = bounds;
  const report = (key: Path, says: string, code = "invalid-value"): void =>
    void diagnostics.push(error(code, [...at, ...key], `${subject} ${says}.`));
  const type = declaredKind(bounds);
  const [low = 0, high = 0] = range ?? [];
  if (range && values) report(["values"], "has either `range` or `values`", "conflicting-keys");
  else if (range && (range.length !== 2 || low > high))
    report(["range"], "needs a range of two numbers, the lower first");
  else if (range && type !== "number") report(["range"], "is no number, and so has no range");
  else if (values?.length === 0) report(["values"], "needs at least one value");
  else {
    for (const [index, value] of (values ?? []).entries()) {
      const why = whyNotHeld({ type }, value);
      if (why) report(["values", index], why);
    }
    const why = whyNotHeld(bounds, initial);
    if (why) report(["initial"], why);
  }
}
