import { type Diagnostic, type Path, warning } from "../../model/diagnostic.ts";
import type { Translation } from "../translation.ts";
import type { AgentState } from "./agent-schema.ts";

/** Only the first that a state has is run. */
const WORK_KEYS = ["delegate", "concurrent", "group_chat", "pipeline", "handoff"] as const;
const DEFAULT_ROUNDS = 5;

/** Adds a state's work as an action with its agents inside. Returns the text of the state's `do_action`. */
export function addWork(
  type: Translation<Path>,
  path: readonly string[],
  work: AgentState,
  statePlace: Path,
  diagnostics: Diagnostic[],
): string | undefined {
  const [kind, ...unused] = WORK_KEYS.filter((key) => work[key] !== undefined);
  if (!kind) return undefined;
  for (const key of unused) {
    diagnostics.push(
      warning(
        "never-runs",
        [...statePlace, key],
        `\`${key}\` never runs, since the state has \`${kind}\`. It is not drawn.`,
      ),
    );
  }

  // Names hold the state's whole path and what each node is, so none can clash. Labels are what a view shows.
  const at = [...statePlace, kind];
  const parent = JSON.stringify(path);
  type.add("actions", at, { name: parent, label: path.at(-1) });
  const inside = (name: string, label: string) => ({ name: `${parent} ${name}`, label, parent_action: parent });
  const uses = new Map<string, number>();
  const agent = (id: string): string => {
    uses.set(id, (uses.get(id) ?? 0) + 1);
    const node = inside(`agent ${uses.get(id)} ${id}`, id);
    type.add("actions", at, node);
    return node.name;
  };
  const sequence = (...steps: string[]): void => type.add("sequences", at, { name: parent, steps });
  const { delegate, concurrent, group_chat, pipeline, handoff } = work;

  if (delegate !== undefined) sequence(agent(delegate));
  else if (concurrent) {
    const strategy = concurrent.aggregation?.strategy;
    const branches = concurrent.agents.map(({ id }) => [agent(id)]);
    type.add("fork_joins", at, {
      ...inside("fork", "concurrent"),
      branches,
      doc: strategy && `Aggregation: ${strategy}`,
    });
  } else if (group_chat) {
    const { participants, manager, debate, max_rounds = DEFAULT_ROUNDS } = group_chat;
    const more = inside("decision", "another round?");
    const ended = inside("end", "concluded");
    const speakers = [...(manager?.agent ? [manager.agent] : []), ...participants.map(({ id }) => id)].map(agent);
    type.add("merges", at, { ...ended, then: debate && agent(debate.synthesizer) });
    const branches = [{ guard: `not concluded, at most ${max_rounds} rounds`, to: speakers[0] ?? ended.name }];
    type.add("decisions", at, { ...more, branches, default: ended.name });
    // Successions, since a sequence would be given a start and a done of its own.
    const steps = [...speakers, more.name];
    for (const [index, to] of steps.slice(1).entries()) type.add("successions", at, { from: steps[index], to });
  } else if (pipeline) sequence(...pipeline.stages.map(({ id }) => agent(id)));
  else if (handoff) {
    const first = agent(handoff.initial_agent);
    const choice = inside("decision", "hand off?");
    const ended = inside("end", "handled");
    const others = [...new Set(handoff.available_agents)].filter((id) => id !== handoff.initial_agent);
    const branches = others.map((id) => ({ guard: `to ${id}`, to: agent(id) }));
    type.add("merges", at, ended);
    type.add("decisions", at, { ...choice, branches, default: ended.name, merge: ended.name });
    type.add("successions", at, { from: first, to: choice.name });
  }
  return `${kind}: ${[...uses.keys()].join(", ")}`;
}
