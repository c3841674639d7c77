import { z } from "zod";
import { type Fields, fieldsFor, type Strictness } from "../../model/fields.ts";

// The `states:` block of the ai-agents framework. Prompts, templates, arguments and model settings are `ignored`:
// they are known keys, so they draw no warning, and nothing is ever read from them.

const ignored = z.unknown().optional();
const OPEN = { open: true };

function ignoring(...keys: string[]): Record<never, typeof ignored> {
  return Object.fromEntries(keys.map((key) => [key, ignored]));
}

function shapesOf(fields: Fields) {
  const { array, list, mapping, optional } = fields;
  const name = fields.text(z.string().min(1, "A name must not be empty."));
  const fromZero = z.int().min(0, "Expected a number from 0 up.");
  const count = fields.integer(fromZero);
  const agents = array(z.array(fields.shorthand("id", { id: name }, OPEN)).min(1, "The list must name an agent."));
  const section = <S extends z.ZodRawShape>(shape: S) => optional(mapping(shape, OPEN));
  const actions = list(
    mapping({ tool: optional(name), skill: optional(name), prompt: ignored, set_context: ignored }, OPEN),
  );

  const transitions = list(
    mapping({
      to: name,
      when: fields.optionalText(z.string()),
      intent: fields.optionalText(z.string()),
      guard: z.unknown().optional(),
      auto: fields.boolean,
      priority: fields.integer(fromZero.max(255, "A priority is 0 to 255.")),
      cooldown_turns: count,
    }),
  );
  const state = {
    initial: optional(name),
    transitions,
    max_turns: count,
    timeout_to: optional(name),
    on_enter: actions,
    on_exit: actions,
    on_reenter: actions,
    delegate: optional(name),
    concurrent: section({ agents, aggregation: section({ strategy: name }) }),
    group_chat: section({
      participants: agents,
      max_rounds: count,
      manager: section({ agent: optional(name) }),
      debate: section({ synthesizer: name }),
    }),
    pipeline: section({ stages: agents }),
    handoff: section({ initial_agent: name, available_agents: array(z.array(name)) }),
    ...ignoring("prompt", "prompt_mode", "description", "llm", "tools", "skills", "extract", "inherit_parent"),
    ...ignoring("delegate_context", "reasoning", "reflection", "disambiguation", "process", "regenerate_on_enter"),
  };
  return { name, count, transitions, state };
}

export type AgentState = z.output<z.ZodObject<ReturnType<typeof shapesOf>["state"]>> & {
  states?: Map<string, AgentState>;
};
export type AgentTransition = AgentState["transitions"][number];
export type AgentAction = AgentState["on_enter"][number];

export function agentSchema(strictness: Strictness) {
  const fields = fieldsFor(strictness);
  const { mapping, optional } = fields;
  const { name, count, transitions, state: ownKeys } = shapesOf(fields);
  // A state with nothing under its name is a state all the same.
  const state: z.ZodType<AgentState> = z.lazy(() =>
    z.preprocess((value) => value ?? {}, mapping({ ...ownKeys, states: optional(states) })),
  );
  const states = fields.dictionary(name, state);
  const machine = mapping({
    initial: name,
    states,
    global_transitions: transitions,
    fallback: optional(name),
    max_no_transition: count,
    ...ignoring("regenerate_on_transition"),
  });
  return mapping({ name: optional(name), states: machine }, OPEN);
}

export type AgentMachine = z.output<ReturnType<typeof agentSchema>>["states"];
