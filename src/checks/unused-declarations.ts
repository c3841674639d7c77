import { quote } from "../model/diagnostic.ts";
import { nodesInFlow } from "../model/flow-graph.ts";
import { actionsListedIn } from "../model/machine.ts";
import { aboutNode, type CheckedBehavior, type TypeFinding } from "./type-finding.ts";

export function* unusedNames({ type, machine, flow }: CheckedBehavior): Generator<TypeFinding> {
  const guarded = (): { guard?: string }[] => [...type.transitions, ...machine.initials, ...flow.edges.values()];
  const sendGuards = (): string[] =>
    type.actions.flatMap(({ emits = [] }) =>
      emits.flatMap((emitted) => [...(emitted.if ?? []), ...(emitted.unless ?? [])]),
    );
  for (const [noun, declared, uses, where] of [
    ["event", type.events, () => machine.transitions.flatMap(({ events }) => events), "a transition"],
    ["guard", type.guards, () => [...guarded().map(({ guard }) => guard), ...sendGuards()], "a transition or a branch"],
  ] as const) {
    const used = new Set(declared.length > 0 ? uses() : []);
    for (const { name } of declared.filter((declaration) => !used.has(declaration.name))) {
      const message = `The ${noun} ${quote(name)} is declared and never used. Use it on ${where}, or remove it.`;
      yield { code: `unused-${noun}`, severity: "warning", name, view: "state", message };
    }
  }
}

export function* unusedActions({ type, machine, flow }: CheckedBehavior): Generator<TypeFinding> {
  const used = new Set([...nodesInFlow(flow), ...actionsListedIn(machine)]);
  const idle = flow.nodes.filter((node) => !used.has(node) && !node.parent && !node.action?.emits?.length);
  if (idle.length === 0) return;
  const parents = new Set(flow.nodes.map((node) => node.parent));
  const named = new Set(type.states.flatMap((state) => [state.entry_action, state.exit_action, state.do_action]));
  for (const node of idle.filter((each) => !parents.has(each) && !named.has(each.name))) {
    const says = "is in no flow, and no transition or state runs it. Use it, or remove it.";
    yield aboutNode(node, { code: "unused-action", severity: "warning" }, says);
  }
}
