import { z } from "zod";
import { isMapping } from "../../model/bundle.ts";

// The `states:` block of the ai-agents framework. Prompts, templates, arguments and model settings are `ignored`:
// they are known keys, so they draw no warning, and nothing is ever read from them.

const name = z.string().min(1, "A name must not be empty.");
const count = z.int().min(0, "Expected a number from 0 up.");
const ignored = z.unknown().optional();

function ignoring(...keys: string[]): Record<string, typeof ignored> {
  return Object.fromEntries(keys.map((key) => [key, ignored]));
}

const agent = z.preprocess((value) => (typeof value === "object" ? value : { id: value }), z.object({ id: name }));
const agents = z.array(agent).min(1, "The list must name an agent.");

const transition = z.strictObject({
  to: name,
  when: z.string().optional(),
  intent: z.string().optional(),
  guard: z.unknown().optional(),
  auto: z.boolean().optional(),
  priority: count.max(255, "A priority is 0 to 255.").optional(),
  cooldown_turns: count.optional(),
});

const actions = z
  .array(z.object({ tool: name.optional(), skill: name.optional(), prompt: ignored, set_context: ignored }))
  .default([]);

const work = z.object({
  delegate: name.optional(),
  concurrent: z.object({ agents, aggregation: z.object({ strategy: name }).optional() }).optional(),
  group_chat: z
    .object({
      participants: agents,
      max_rounds: count.optional(),
      manager: z.object({ agent: name.optional() }).optional(),
      debate: z.object({ synthesizer: name }).optional(),
    })
    .optional(),
  pipeline: z.object({ stages: agents }).optional(),
  handoff: z.object({ initial_agent: name, available_agents: z.array(name) }).optional(),
});

const ownState = z.strictObject({
  initial: name.optional(),
  transitions: z.array(transition).default([]),
  max_turns: count.optional(),
  timeout_to: name.optional(),
  on_enter: actions,
  on_exit: actions,
  on_reenter: actions,
  ...work.shape,
  ...ignoring("prompt", "prompt_mode", "description", "llm", "tools", "skills", "extract", "inherit_parent"),
  ...ignoring("delegate_context", "reasoning", "reflection", "disambiguation", "process", "regenerate_on_enter"),
});

export type AgentState = z.output<typeof ownState> & { states?: Map<string, AgentState> };
export type AgentTransition = z.output<typeof transition>;
export type AgentAction = z.output<typeof actions>[number];
export type Work = z.output<typeof work>;

/** A state with nothing under its name is a state all the same. */
function byName(state: z.ZodType<AgentState>): z.ZodType<Map<string, AgentState>> {
  const toMap = (value: unknown): unknown =>
    isMapping(value) ? new Map(Object.entries(value).map(([key, entry]) => [key, entry ?? {}])) : value;
  return z.preprocess(toMap, z.map(name, state));
}

const state: z.ZodType<AgentState> = z.strictObject({
  ...ownState.shape,
  get states() {
    return byName(state).optional();
  },
});

export const agentSchema = z.object({
  name: name.optional(),
  states: z.strictObject({
    initial: name,
    states: byName(state),
    global_transitions: z.array(transition).default([]),
    fallback: name.optional(),
    max_no_transition: count.optional(),
    ...ignoring("regenerate_on_transition"),
  }),
});

export type AgentMachine = z.output<typeof agentSchema>["states"];
