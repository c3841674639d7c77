import type { TypeDefinition } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import { nodesInFlow } from "../model/flow-graph.ts";
import type { ResolvedType } from "../model/resolve-type.ts";
import { aboutNode } from "./check-flow.ts";
import type { TypeFinding } from "./type-finding.ts";

/** Declarations that nothing uses. */
export function* checkUsage({ machine, flow }: ResolvedType, type: TypeDefinition): Generator<TypeFinding> {
  for (const [noun, declared, uses] of [
    ["event", type.events, () => type.transitions.map(({ event }) => event)],
    ["guard", type.guards, () => [...type.transitions, ...flow.edges.values()].map(({ guard }) => guard)],
  ] as const) {
    const used = new Set(declared.length > 0 ? uses() : []);
    for (const { name } of declared.filter((declaration) => !used.has(declaration.name))) {
      const message = `The ${noun} ${quote(name)} is declared and never used. Use it on a transition${noun === "guard" ? " or a branch" : ""}, or remove it.`;
      yield { code: `unused-${noun}`, severity: "warning", name, view: "state", message };
    }
  }

  const used = new Set([...nodesInFlow(flow), ...machine.transitions.map(({ effect }) => effect)]);
  const idle = flow.nodes.filter((node) => !used.has(node) && !node.parent && !node.action?.emits?.length);
  if (idle.length === 0) return;
  const parents = new Set(flow.nodes.map((node) => node.parent));
  const named = new Set(type.states.flatMap((state) => [state.entry_action, state.exit_action, state.do_action]));
  for (const node of idle) {
    if (parents.has(node) || named.has(node.name)) continue;
    yield aboutNode(
      node,
      "unused-action",
      "warning",
      "is in no flow, and no transition or state runs it. Use it, or remove it.",
    );
  }
}
