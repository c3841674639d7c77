import { type Diagnostic, warning } from "../../model/diagnostic.ts";
import type { AgentState } from "./agent-schema.ts";
import { atMost, type WorkFlow } from "./work-flow.ts";

type GroupChat = NonNullable<AgentState["group_chat"]>;

// The framework's defaults.
const CHAT_ROUNDS = 5;
const DEBATE_ROUNDS = 3;
const DRAFTS = 3;

/** The keys that each style passes over. */
const UNUSED_KEYS = {
  brainstorm: ["debate", "maker_checker"],
  consensus: ["debate", "maker_checker"],
  debate: ["maker_checker", "manager", "termination", "max_rounds"],
  maker_checker: ["debate", "manager", "termination", "max_rounds"],
} as const;

export function addGroupChat(flow: WorkFlow, chat: GroupChat, diagnostics: Diagnostic[]): void {
  const { style = "brainstorm", participants } = chat;
  const warn = (key: string, message: string): number =>
    diagnostics.push(warning("never-runs", [...flow.at, key], message));
  for (const key of UNUSED_KEYS[style]) {
    if (chat[key] !== undefined) warn(key, `\`${key}\` has no effect under the style \`${style}\`. It is not drawn.`);
  }
  if (style === "maker_checker" && participants.length !== 2) {
    warn("participants", "Under the style `maker_checker`, two participants speak: the maker, and then the checker.");
  }
  if (style === "debate") addDebate(flow, chat);
  else if (style === "maker_checker") addMakerChecker(flow, chat);
  else addDiscussion(flow, chat);
}

/** A debate never ends early. */
function addDebate(flow: WorkFlow, { participants, debate }: GroupChat): void {
  const speakers = participants.map(({ id }) => flow.agent(id));
  const ended = flow.merge("end", "concluded");
  const again = { guard: `rounds < ${debate?.rounds ?? DEBATE_ROUNDS}`, to: speakers[0] ?? ended };
  flow.chain([...speakers, flow.decision("decision", "another round?", [again], ended)]);
  if (debate) flow.chain([ended, flow.agent(debate.synthesizer)]);
}

function addMakerChecker(flow: WorkFlow, { participants, maker_checker }: GroupChat): void {
  const { max_iterations = DRAFTS, on_max_iterations = "accept_last" } = maker_checker ?? {};
  const speakers = participants.slice(0, 2).map(({ id }) => flow.agent(id));
  const ended = flow.merge("end", "concluded");
  const givenUp = on_max_iterations === "accept_last" ? ended : flow.action("given up", on_max_iterations);
  const branches = [
    { guard: "approved", to: ended },
    { guard: `not approved, drafts < ${max_iterations}`, to: speakers[0] ?? ended },
  ];
  flow.chain([...speakers, flow.decision("decision", "approved?", branches, givenUp)]);
}

/** The styles `brainstorm` and `consensus`. A manager picks the speakers, or ends the chat, or both. */
function addDiscussion(flow: WorkFlow, chat: GroupChat): void {
  const { style, manager, termination, max_rounds = CHAT_ROUNDS } = chat;
  const ending = termination?.method ?? "manager_decides";
  const isInOrder = (manager?.method ?? "round_robin") === "round_robin";
  const round = isInOrder ? addTurnsInOrder(flow, chat) : addPickedTurns(flow, chat);
  const verdict = manager?.agent !== undefined && ending === "manager_decides" ? [flow.agent(manager.agent)] : [];

  const seeksConsensus = style === "consensus" || ending === "consensus_reached";
  const guard = seeksConsensus
    ? `no consensus, ${atMost(max_rounds, "round")}`
    : ending === "max_rounds"
      ? `rounds < ${max_rounds}`
      : `not concluded, ${atMost(max_rounds, "round")}`;
  const ended = flow.merge("end", "concluded");
  const more = flow.decision("decision", "another round?", [], ended);
  flow.chain([...round.slice(-1), ...verdict, more]);
  // Were this one of the decision's branches, the round's first step could not be where the work starts.
  flow.chain([more, ...round.slice(0, 1)], guard);
}

/** Returns the round's steps. */
function addTurnsInOrder(flow: WorkFlow, { participants }: GroupChat): string[] {
  const speakers = participants.map(({ id }) => flow.agent(id));
  flow.chain(speakers);
  return speakers;
}

/** A round has as many turns as there are participants. Returns its first and its last step. */
function addPickedTurns(flow: WorkFlow, { participants, manager }: GroupChat): string[] {
  const isRandom = manager?.method === "random";
  const next = flow.merge("turn", "next turn");
  const picker = !isRandom && manager?.agent !== undefined ? [flow.agent(manager.agent)] : [];
  const ids = [...new Set(participants.map(({ id }) => id))];
  const branches = ids.map((id) => ({ guard: `${isRandom ? "drawn" : "picked"}: ${id}`, to: flow.agent(id) }));
  flow.sequence([next, ...picker, flow.decision("speaker", "who speaks?", branches)]);
  const more = flow.decision("turns", "another turn?", []);
  for (const { to } of branches) flow.chain([to, more]);
  flow.chain([more, next], `turns < ${participants.length}`);
  return [next, more];
}
