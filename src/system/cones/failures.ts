import { isNull, kindOf } from "../../model/code/kinds.ts";
import { type Expression, isOutcome, nodesOf } from "../../model/code/tree.ts";
import { declaredKind } from "../../model/values.ts";
import { fieldsOf } from "../inputs.ts";
import type { Holder, SystemPart } from "../system-part.ts";
import type { Wiring } from "../wiring.ts";
import { messageOf, type Site } from "./code-sites.ts";

/** The variable or field that a leaf of the part's code reads. */
export function holderAt(part: SystemPart, leaf: Expression): Holder | undefined {
  return leaf.op === "variable" ? part.holderOf(leaf) : leaf.op === "field" ? part.field(leaf.name) : undefined;
}

function mayBeNull(value: Expression): boolean {
  return isNull(value) || (value.op === "if" && value.operands.some(mayBeNull));
}

/** The variables and fields that these nodes compare with `null`. The world may leave those unset. */
function testedForNull(part: SystemPart, nodes: readonly Expression[]): Holder[] {
  return nodes.flatMap((node) =>
    "operands" in node && node.operands.some(isNull) ? node.operands.flatMap((each) => holderAt(part, each) ?? []) : [],
  );
}

/**
 * Returns a function that is false only for an expression that never raises. One that may must be worked out even where
 * its value is of no use, since its step would be taken back.
 */
export function mayRaiseAmong(
  parts: readonly SystemPart[],
  sites: readonly Site[],
  wiring: Wiring,
): (part: SystemPart, expression: Expression) => boolean {
  const doubtful = new Set(parts.flatMap((part) => testedForNull(part, part.code.allNodes())));
  for (const { part, statement } of sites) {
    if (statement.op === "assign" && statement.target.op === "variable" && mayBeNull(statement.value))
      doubtful.add(part.holderOf(statement.target));
    const { event = "", data = [], takers = [] } = messageOf(part, statement, wiring) ?? {};
    for (const taker of takers) {
      for (const [name, bounds] of fieldsOf(taker, event) ?? []) {
        const given = data.find(([field]) => field === name);
        if (!given || kindOf(given[1]) !== declaredKind(bounds)) doubtful.add(taker.field(name));
      }
    }
  }

  function raises(part: SystemPart, node: Expression, isInGuard: boolean): boolean {
    switch (node.op) {
      case "/":
      case "%":
        return node.operands[1]?.op !== "literal" || node.operands[1].value === 0;
      case "fail":
      case "sqrt":
        return true;
      case "if":
        return !kindOf(node);
      case "local":
        if (isOutcome(node.name)) return true;
        return node.kind === undefined && !part.machine.guards.has(node.name);
      case "variable": {
        const holder = part.holderOf(node);
        const { variable } = holder;
        const isSet = variable.external ? !variable.values?.includes(null) : (variable.initial ?? null) !== null;
        return !isSet || !kindOf(node) || doubtful.has(holder);
      }
      case "field": {
        // A guard that other code names can be asked on events that its leaves know nothing of.
        const declared = isInGuard ? undefined : node.events?.map((event) => fieldsOf(part, event)?.get(node.name));
        return (
          !node.kind ||
          node.staged !== undefined ||
          !declared?.every((bounds) => bounds && !bounds.values?.includes(null)) ||
          doubtful.has(part.field(node.name))
        );
      }
      case "guard":
        return !isInGuard && part.code.nodesIn([node]).some((inner) => raises(part, inner, true));
      default:
        return false;
    }
  }
  return (part, expression) => nodesOf(expression).some((node) => raises(part, node, false));
}
