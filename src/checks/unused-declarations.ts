import { programOf, sendsOfAction } from "../model/code/program.ts";
import { expressionsOf, nodesOf, statementsIn } from "../model/code/tree.ts";
import { quote } from "../model/diagnostic.ts";
import { nodesInFlow } from "../model/flow-graph.ts";
import { actionsListedIn } from "../model/machine.ts";
import { isMatched } from "../statechart/match-events.ts";
import { aboutNode, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

export function* unusedNames({ type, machine, flow }: CheckedBehavior): Generator<TypeFinding> {
  const guarded = (): { guard?: string }[] => [...type.transitions, ...machine.initials, ...flow.edges.values()];
  const namedInCode = (): string[] => {
    const conditions = [...machine.guards.values(), ...machine.transitionGuards].flatMap(
      ({ condition }) => condition?.tree ?? [],
    );
    const programs = machine.actions.flatMap((action) =>
      programOf(machine, action, machine.statements.get(action)?.tree),
    );
    const nodes = [...conditions, ...statementsIn(programs).flatMap(expressionsOf)].flatMap(nodesOf);
    return nodes.flatMap((node) => (node.op === "guard" ? node.name : node.op === "name" ? node.names.join(".") : []));
  };
  const takenEvents = (): string[] => {
    const descriptors = new Set(machine.transitions.flatMap(({ events }) => events));
    return type.events.flatMap(({ name }) => (isMatched(descriptors, name, type.semantics) ? name : []));
  };
  for (const [noun, declared, uses, where] of [
    ["event", type.events, takenEvents, "a transition"],
    [
      "guard",
      type.guards,
      () => [...guarded().map(({ guard }) => guard), ...namedInCode()],
      "a transition or a branch",
    ],
  ] as const) {
    const used = new Set(declared.length > 0 ? uses() : []);
    for (const { name } of declared.filter((declaration) => !used.has(declaration.name))) {
      const message = `The ${noun} ${quote(name)} is declared and never used. Use it on ${where}, or remove it.`;
      yield { code: `unused-${noun}`, severity: "warning", name, view: "state", message };
    }
  }
}

export function* unusedActions({ type, machine, flow }: CheckedBehavior): Generator<TypeFinding> {
  // In SysML a part performs the actions that it has.
  if (type.semantics === "sysml") return;
  const used = new Set([...nodesInFlow(flow), ...actionsListedIn(machine)]);
  const idle = flow.nodes.filter(
    (node) => !used.has(node) && !node.parent && sendsOfAction(machine, node).length === 0,
  );
  if (idle.length === 0) return;
  const parents = new Set(flow.nodes.map((node) => node.parent));
  const named = new Set(type.states.flatMap((state) => [state.entry_action, state.exit_action, state.do_action]));
  for (const node of idle.filter((each) => !parents.has(each) && !named.has(each.name))) {
    const says = "is in no flow, and no transition or state runs it. Use it, or remove it.";
    yield aboutNode(node, { code: "unused-action", severity: "warning" }, says);
  }
}
