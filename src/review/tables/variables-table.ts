import { type Expression, expressionsOf, nodesOf, statementsIn, type VariableLeaf } from "../../model/code/tree.ts";
import { append, required } from "../../model/collections.ts";
import type { Machine } from "../../model/machine.ts";
import { shownName } from "../../model/namespace.ts";
import { showValue } from "../../model/values.ts";
import type { PartOutline } from "../../records/outline.ts";
import type { OpenedModel } from "../../system/opened-model.ts";
import type { System } from "../../system/system.ts";
import type { SystemPart, VariableHolder } from "../../system/system-part.ts";
import { walkVariables } from "../../walker/walk-data.ts";
import { stateName, transitionWords } from "../transition-words.ts";
import { SEPARATOR, type Table } from "./table.ts";

/** A piece of one part's code that reads or writes a variable. */
interface Use {
  user: PartOutline;
  name: string;
  isWrite: boolean;
}

/** What one part's code uses. */
interface Uses {
  named: Map<VariableHolder, Use[]>;
  /** The actions that cannot be read. Each may write any variable of its part and of those below. */
  unread: Use[];
}

/** A report asks for each part's table, and the code of a part above is the same for all of them. */
const known = new WeakMap<SystemPart, Uses>();

const namers = new WeakMap<System, Map<VariableHolder, string[]>>();

/** The ids of the parts that have a name for the variable. */
function partsNaming(system: System, holder: VariableHolder): string[] {
  if (!namers.has(system)) {
    const byHolder = new Map<VariableHolder, string[]>();
    for (const { id, named } of system.parts) for (const each of named.values()) append(byHolder, each, id);
    namers.set(system, byHolder);
  }
  return required(required(namers, system), holder);
}

/** Each variable of these parts, with the code that reads and writes it, under this name or another. */
export function variablesTable(model: OpenedModel, parts: readonly PartOutline[]): Table {
  const { tree } = model;
  function usesBy(part: PartOutline): Uses {
    const own = model.systemPart(part.id);
    if (!known.has(own)) known.set(own, findUses(model, part));
    return required(known, own);
  }
  const rows = parts.flatMap((part) =>
    walkVariables(part, model.typeOf(part).variables ?? []).map((variable) => {
      const { name, type, initial, range, values, unit, external } = variable;
      const holder = required(model.systemPart(part.id).named, name);
      const naming = [part.id, ...partsNaming(model.system(), holder)];
      const uses = [...new Set(naming.flatMap((id) => tree.upFrom(required(tree, id))))]
        .map(usesBy)
        .flatMap(({ named, unread }) => [...(named.get(holder) ?? []), ...(external ? [] : unread)]);
      const describe = (use: Use): string => (use.user === part ? use.name : `${use.name} of ${tree.pathOf(use.user)}`);
      const listed = (isWrite: boolean): string =>
        [...new Set(uses.filter((use) => use.isWrite === isWrite).map(describe))].join(SEPARATOR);
      return [
        tree.pathOf(part),
        name,
        type ?? "",
        initial === null ? "" : showValue(initial),
        values?.map(showValue).join(", ") ?? range?.join(" to ") ?? "",
        unit ?? "",
        external ? "yes" : "",
        listed(false),
        listed(true),
      ];
    }),
  );
  return {
    columns: ["Part", "Variable", "Type", "Initial", "Bounds", "Unit", "External", "Read by", "Written by"],
    rows,
  };
}

function findUses(model: OpenedModel, user: PartOutline): Uses {
  const part = model.systemPart(user.id);
  const { machine, code } = part;
  const { conditions, programs } = code.bound;
  const uses: Uses = { named: new Map(), unread: [] };
  function add(leaf: VariableLeaf, name: string, isWrite: boolean): void {
    append(uses.named, part.holderOf(leaf), { user, name, isWrite });
  }
  function addReads(expression: Expression, name: string): void {
    for (const node of nodesOf(expression)) if (node.op === "variable") add(node, name, false);
  }

  for (const [holder, name] of conditionsIn(machine)) {
    const condition = holder && conditions.get(holder);
    if (condition) addReads(condition, name);
  }
  for (const [action, program] of programs) {
    const name = `action ${shownName(action)}`;
    for (const statement of statementsIn(program)) {
      for (const expression of expressionsOf(statement)) addReads(expression, name);
      if (statement.op === "assign" && statement.target.op === "variable") add(statement.target, name, true);
      if (statement.op === "opaque") uses.unread.push({ user, name: `${name} (maybe)`, isWrite: true });
    }
  }
  return uses;
}

/** All that can have a condition, with its name. A transition that names a guard is left to that guard. */
function conditionsIn(machine: Machine) {
  const { guards, initials, transitions, rules } = machine;
  const withIf = ({ condition }: Pick<Machine["initials"][number], "condition">): boolean =>
    condition !== undefined && guards.get(condition.name) !== condition;
  return [
    ...Array.from(guards.values(), (guard) => [guard, `guard ${guard.name}`] as const),
    ...initials.filter(withIf).map(({ condition, targets }) => {
      const to = targets.map((target) => stateName(machine, target)).join(", ");
      return [condition, `transition (start) → ${to}`] as const;
    }),
    ...transitions.filter(withIf).map((transition) => {
      const { from, to, event } = transitionWords(machine, transition);
      return [transition.condition, `transition ${from} → ${to || "(stays)"}${event && ` on ${event}`}`] as const;
    }),
    ...rules.flatMap(({ name, condition, trigger, until }) =>
      [condition, trigger, until].map((written) => [written, `rule ${name}`] as const),
    ),
  ];
}
