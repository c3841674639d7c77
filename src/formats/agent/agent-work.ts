import { type Diagnostic, type Path, warning } from "../../model/diagnostic.ts";
import type { Translation } from "../translation.ts";
import type { AgentState } from "./agent-schema.ts";
import { addGroupChat } from "./group-chat.ts";
import { atMost, WorkFlow } from "./work-flow.ts";

/** Only the first that a state has is run. */
const WORK_KEYS = ["delegate", "concurrent", "group_chat", "pipeline", "handoff"] as const;
const DEFAULT_HANDOFFS = 5;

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

  const flow = new WorkFlow(type, path, [...statePlace, kind]);
  const { delegate, concurrent, group_chat, pipeline, handoff } = work;

  if (delegate !== undefined) flow.sequence([flow.agent(delegate)]);
  else if (concurrent) {
    const strategy = concurrent.aggregation?.strategy;
    const agents = concurrent.agents.map(({ id }) => flow.agent(id));
    flow.fork("concurrent", agents, strategy && `Aggregation: ${strategy}`);
  } else if (group_chat) addGroupChat(flow, group_chat, diagnostics);
  else if (pipeline) flow.sequence(pipeline.stages.map(({ id }) => flow.agent(id)));
  else if (handoff) addHandoff(flow, handoff);
  return `${kind}: ${flow.agentIds().join(", ")}`;
}

/** After each agent's answer, the work may go to another of the available ones, which may include the first. */
function addHandoff(flow: WorkFlow, handoff: NonNullable<AgentState["handoff"]>): void {
  const { initial_agent, available_agents, max_handoffs = DEFAULT_HANDOFFS } = handoff;
  const first = flow.agent(initial_agent);
  const available = [...new Set(available_agents)];
  if (max_handoffs === 0 || available.every((id) => id === initial_agent)) {
    flow.sequence([first]);
    return;
  }
  const branches = available.map((id) => ({
    guard: `to ${id}, ${atMost(max_handoffs, "handoff")}`,
    to: id === initial_agent ? first : flow.agent(id),
  }));
  const ended = flow.merge("end", "handled");
  const choice = flow.decision("decision", "hand off?", branches, ended);
  flow.chain([first, choice]);
  // The one agent that is available has no other to hand off to.
  for (const { to } of branches) if (to !== first) flow.chain([to, available.length > 1 ? choice : ended]);
}
