import type { PartCode } from "../../model/code/bind-code.ts";
import { isNull } from "../../model/code/kinds.ts";
import { printExpression } from "../../model/code/print.ts";
import { type Expression, expressionsOf, nodesOf, statementsIn } from "../../model/code/tree.ts";
import type { Machine } from "../../model/machine.ts";
import { type ModelPart, partAt, startValue } from "../model-part.ts";

/** Where a part's code may raise an error here. No other format takes the step back, and most go on with some value. */
export interface Raising {
  divisions: string[];
  /** What may be read though it was never set. */
  unset: string[];
  /** The actions that have `fail`. */
  failing: string[];
}

export function findRaising(part: ModelPart, { conditions, programs }: PartCode): Raising {
  const statements = statementsIn([...programs.values()].flat());
  const ofGuards = [...conditions].flatMap(([owner, condition]) => ("kind" in owner ? [] : [condition]));
  const nodes = [...ofGuards, ...statements.flatMap(expressionsOf)].flatMap(nodesOf);
  const onlyTested = new Set(
    nodes.flatMap((node) => ("operands" in node && node.operands.some(isNull) ? node.operands : [])),
  );
  const cleared = new Set(
    statements.flatMap((each) => (each.op === "assign" && isNull(each.value) ? printExpression(each.target) : [])),
  );
  const raises = statements.flatMap((each) => (each.op === "raise" ? each : []));
  // By event, the fields that each of its raises gives.
  const given = new Map<string, string[]>();
  for (const { event, data } of raises) {
    const fields = data.flatMap(([field, value]) => (isNull(value) ? [] : field));
    given.set(event, given.get(event)?.filter((field) => fields.includes(field)) ?? fields);
  }
  function mayBeUnset(node: Expression): boolean {
    if (node.op === "field")
      return node.events?.some((event) => given.get(event)?.includes(node.name) === false) ?? false;
    if (node.op !== "variable") return false;
    if (node.variable.external) return node.variable.values?.includes(null) ?? false;
    return startValue(partAt(part, node.part), node.variable) === null || cleared.has(printExpression(node));
  }
  return {
    divisions: nodes.filter(mayDivideByZero).map(printExpression),
    unset: nodes.filter((node) => !onlyTested.has(node) && mayBeUnset(node)).map(printExpression),
    failing: [...programs].flatMap(([{ name }, program]) =>
      statementsIn(program).some(({ op }) => op === "fail") ? name : [],
    ),
  };
}

function mayDivideByZero(node: Expression): boolean {
  if (node.op !== "/" && node.op !== "%") return false;
  return node.operands.slice(1).some((divisor) => divisor.op !== "literal" || divisor.value === 0);
}

export function actionsTestingStates({ guards }: Machine, { conditions, programs }: PartCode): string[] {
  function testsStates(node: Expression): boolean {
    const guard = node.op === "guard" ? guards.get(node.name) : undefined;
    const condition = guard && conditions.get(guard);
    return node.op === "state" || (condition !== undefined && nodesOf(condition).some(testsStates));
  }
  return [...programs].flatMap(([{ name }, program]) =>
    statementsIn(program).flatMap(expressionsOf).flatMap(nodesOf).some(testsStates) ? name : [],
  );
}

/** The variables, and the events' data, that have a `range` or `values`. */
export function boundedNames({ variables, events }: Machine): string[] {
  const fields = [...events.values()].flatMap(({ name, fields = [] }) =>
    fields.map((field) => ({ ...field, name: `${name}.${field.name}` })),
  );
  return [...variables.values(), ...events.values(), ...fields].flatMap(({ name, range, values }) =>
    range || values ? name : [],
  );
}
