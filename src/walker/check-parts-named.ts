import type { Scope } from "../model/code/bind.ts";
import { bindCode, type PartCode } from "../model/code/bind-code.ts";
import { type Diagnostic, error, formatPath, type Path, quote } from "../model/diagnostic.ts";
import { decodeType } from "../model/encoding.ts";
import type { Machine } from "../model/machine.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { boundsOf, variablesOf, windowsOf } from "../model/resolve-timers.ts";
import { resolveCheckedType } from "../model/resolve-type.ts";
import { whyNotHeld } from "../model/values.ts";
import { checkSameAs } from "./check-same-as.ts";
import { sentDataChecker } from "./check-sent-data.ts";
import type { Wiring } from "./connect-ports.ts";
import type { PlacedPart } from "./place-parts.ts";
import type { TypeSummary } from "./summarize-type.ts";

/** Checks the names in a type's code, which can be told only for each of its parts, and each part's `values`. */
export function checkPartsNamed(parts: readonly PlacedPart[], wiring: Wiring, diagnostics: Diagnostic[]): void {
  const scopeOf = scopes();
  const checkSentData = sentDataChecker(wiring, scopeOf);
  const reported = new Set<string>();
  // Without parts below them, all parts of a type have the same code.
  const boundAlone = new Map<string, PartCode>();
  for (const part of parts) {
    const { type, instance, children } = part;
    if (instance.values) checkValues(part, scopeOf(part).machine, diagnostics);
    const faults = type?.ways ? checkSameAs(part, scopeOf) : [];
    if (type?.has_code) {
      const code = (children.size === 0 && boundAlone.get(instance.type)) || checkNames(part, scopeOf(part), faults);
      if (children.size === 0) boundAlone.set(instance.type, code);
      checkSentData(part, code, faults);
    }
    for (const fault of faults) {
      const at = ["types", instance.type, ...fault.at];
      if (!reported.has(formatPath(at))) diagnostics.push({ ...fault, at });
      reported.add(formatPath(at));
    }
  }
}

/** Returns a function that gives a part's scope. A type is resolved only once some code names it. */
function scopes(): (part: PlacedPart) => Scope {
  const machines = new Map<TypeSummary, Machine>();
  return function scopeOf(part): Scope {
    const summary = part.type as TypeSummary;
    let children: Map<string, Scope> | undefined;
    return {
      get machine() {
        const machine = machines.get(summary) ?? resolveCheckedType(decodeType(summary.text)).machine;
        machines.set(summary, machine);
        return machine;
      },
      get children() {
        children ??= new Map(Array.from(part.children, ([name, child]) => [name, scopeOf(child)]));
        return children;
      },
    };
  };
}

function checkNames(part: PlacedPart, scope: Scope, faults: Diagnostic[]): PartCode {
  const code = bindCode(scope, faults);
  for (const { action, at } of scope.machine.actions) {
    for (const { part: path = [] } of action?.emits ?? []) faults.push(...checkPath(part, path, [...at, "emits"]));
  }
  return code;
}

function checkPath({ children, instance }: PlacedPart, [name, ...rest]: string[], at: Path): Diagnostic[] {
  if (name === undefined) return [];
  const child = children.get(name);
  if (child) return checkPath(child, rest, at);
  const hint = suggestFrom(() => children.keys())(name);
  return [error("dangling-reference", at, `${quote(instance.name)} has no part ${quote(name)}.${hint}`)];
}

function checkValues({ instance, at }: PlacedPart, machine: Machine, diagnostics: Diagnostic[]): void {
  const { variables } = machine;
  for (const window of machine.delays.size > 0 ? windowsOf(machine) : []) {
    const bounds = boundsOf(window, (name) => instance.values?.get(name) ?? variables.get(name)?.initial);
    const given = variablesOf(window).find((name) => instance.values?.has(name));
    if (typeof bounds === "string" && variablesOf(window).length > 0)
      diagnostics.push(
        error("invalid-time", given ? [...at, "values", given] : ["types", instance.type, ...window.at], bounds),
      );
  }
  for (const [name, value] of instance.values ?? []) {
    const variable = variables.get(name);
    const why = variable && whyNotHeld(variable, value);
    const place = [...at, "values", name];
    if (why) diagnostics.push(error("invalid-value", place, `The variable ${quote(name)} ${why}.`));
    if (variable) continue;
    const hint = suggestFrom(() => variables.keys())(name);
    diagnostics.push(
      error("dangling-reference", place, `${quote(instance.name)} has no variable ${quote(name)}.${hint}`),
    );
  }
}
