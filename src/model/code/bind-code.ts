import { groupBy, required } from "../collections.ts";
import { type Diagnostic, error, type Path } from "../diagnostic.ts";
import type { FlowNode } from "../flow-graph.ts";
import type { Guard, Machine } from "../machine.ts";
import { declaredKind } from "../values.ts";
import { whileAtRest } from "./at-rest.ts";
import { Binder, type Scope, type Setting } from "./bind.ts";
import { findEvent } from "./find-event.ts";
import { Formulas } from "./formulas.ts";
import { programOf } from "./program.ts";
import type { Expression, Statement } from "./tree.ts";
import { CodeReader, reportingFaults, type Written } from "./written.ts";

/** One part's code with its names bound. Parts of one type can differ in it, since they can have other parts below. */
export interface PartCode {
  /** Of the guards that are computed, and of the rules. */
  conditions: Map<Guard | Written<Expression>, Expression>;
  /** Of the actions that do anything. */
  programs: Map<FlowNode, Statement[]>;
  /** Of the computed variables, by name. Code that reads one has its formula in that place. */
  formulas: Map<string, Expression>;
}

/** Code that has a fault is reported, and is opaque in the result. */
export function bindCode(scope: Scope, diagnostics: Diagnostic[]): PartCode {
  const { machine } = scope;
  const eventsOf = eventsByUser(machine);
  const code: PartCode = { conditions: new Map(), programs: new Map(), formulas: new Map() };
  const formulas = new Formulas();
  for (const [name, written] of machine.formulas) {
    const kind = declaredKind(required(machine.variables, name));
    const bind = (): Expression => new Binder(scope, written.text, { formulas }).value(written.tree, kind);
    code.formulas.set(
      name,
      reportingFaults(written, diagnostics, bind, (cause) => ({ op: "opaque", cause })),
    );
  }
  for (const guard of new Set([...machine.guards.values(), ...machine.transitionGuards])) {
    const setting: Setting = {
      events: eventsOf(guard),
      formulas,
      guards: machine.guards.get(guard.name) === guard ? "free" : "all",
    };
    const condition = guard.condition && bindCondition(scope, guard.condition, setting, diagnostics);
    const { unknownSends: cause } = guard;
    if (cause !== undefined) code.conditions.set(guard, { op: "opaque", cause, mayDoAnything: true });
    else if (condition) code.conditions.set(guard, condition);
  }
  for (const rule of machine.rules) {
    for (const written of [rule.condition, rule.trigger ?? [], rule.until ?? []].flat()) {
      const bound = bindCondition(scope, written, { formulas }, diagnostics);
      const isSought =
        written === rule.trigger || (written === rule.condition && ["never", "reachable"].includes(rule.kind));
      code.conditions.set(written, isSought ? whileAtRest(scope, bound) : bound);
    }
    for (const [index, text] of scope.children ? rule.given.entries() : []) {
      const found = findEvent(scope, text);
      if (typeof found === "string") diagnostics.push(error("dangling-reference", [...rule.at, "given", index], found));
    }
  }
  for (const action of machine.actions) {
    const written = machine.statements.get(action);
    const bind = ({ text, tree }: Written<Statement[]>): Statement[] =>
      new Binder(scope, text, { events: eventsOf(action), guards: "all", isAction: true, formulas }).statements(tree);
    const own =
      written &&
      reportingFaults(
        written,
        diagnostics,
        () => bind(written),
        (cause): Statement[] => [{ op: "opaque", cause }],
      );
    const program = programOf(machine, action, own);
    if (program.length > 0) code.programs.set(action, program);
  }
  return code;
}

function bindCondition(
  scope: Scope,
  written: Written<Expression>,
  setting: Setting,
  diagnostics: Diagnostic[],
): Expression {
  const bind = (): Expression => new Binder(scope, written.text, setting).condition(written.tree);
  return reportingFaults(written, diagnostics, bind, (cause) => ({ op: "opaque", cause }));
}

/** A condition that a user asks about a part. Its first fault, if it has any, is added to `diagnostics`. */
export function readCondition(scope: Scope, text: string, at: Path, diagnostics: Diagnostic[]): Expression {
  return whileAtRest(scope, bindCondition(scope, new CodeReader(diagnostics).condition(text, at), {}, diagnostics));
}

/** Returns a function that gives the events on which a guard or an action is used. */
function eventsByUser({
  states,
  initials,
  transitions,
  semantics,
}: Machine): (user: Guard | FlowNode) => Setting["events"] {
  const usersOf = ({ condition, effects }: { condition?: Guard; effects: FlowNode[] }): (Guard | FlowNode)[] =>
    condition ? [condition, ...effects] : effects;
  const uses = groupBy(
    transitions.flatMap((transition) => usersOf(transition).map((user) => ({ user, events: transition.events }))),
    ({ user }) => user,
  );
  const onAny = new Set([...states.flatMap(({ entry, exit }) => [...entry, ...exit]), ...initials.flatMap(usersOf)]);
  // There a transition's event can stand for others.
  const hasWildcards = semantics === "scxml" || semantics === "xstate";
  return (user) => {
    const own = uses.get(user);
    if (!own || onAny.has(user) || own.some(({ events }) => events.length === 0)) return "any";
    const events = [...new Set(own.flatMap((use) => use.events))];
    return hasWildcards && events.some((event) => event.includes("*") || semantics === "scxml") ? "any" : events;
  };
}
