import * as z from "zod";
import { type Fields, fieldsFor, isMapping, type Strictness } from "../../model/fields.ts";

// The `states:` block of the ai-agents framework. Prompts, templates, arguments and model settings are `ignored`:
// they are known keys, so they draw no warning, and nothing is ever read from them.

/** In the order in which a turn comes to them. */
export const TIMINGS = ["pre_response", "parallel", "post_response"] as const;

const ignored = z.unknown().optional();
const OPEN = { open: true };

function ignoring(...keys: string[]): Record<never, typeof ignored> {
  return Object.fromEntries(keys.map((key) => [key, ignored]));
}

function shapesOf(fields: Fields) {
  const { array, list, mapping, optional, word } = fields;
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
      timing: word(...TIMINGS),
      requires_response: fields.boolean,
      run_extractors: fields.boolean,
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
      style: word("brainstorm", "debate", "maker_checker", "consensus"),
      max_rounds: count,
      manager: section({ agent: optional(name), method: word("round_robin", "random", "llm_directed") }),
      termination: section({ method: word("manager_decides", "max_rounds", "consensus_reached") }),
      debate: section({ synthesizer: name, rounds: count }),
      maker_checker: section({ max_iterations: count, on_max_iterations: word("accept_last", "escalate", "fail") }),
    }),
    pipeline: section({ stages: agents }),
    handoff: section({ initial_agent: name, available_agents: array(z.array(name)), max_handoffs: count }),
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
  const optimization = mapping(
    {
      enabled: fields.boolean,
      pre_response_deterministic_transitions: fields.boolean,
      speculative_state_transitions: fields.boolean,
    },
    OPEN,
  );
  // Older releases pass over whatever stands under that key.
  const runtime = z.preprocess(
    (value) => (isMapping(value) ? value : {}),
    mapping({ optimization: optional(optimization) }, OPEN),
  );
  return mapping({ name: optional(name), states: machine, runtime: optional(runtime) }, OPEN);
}

type Agent = z.output<ReturnType<typeof agentSchema>>;
export type AgentMachine = Agent["states"];
export type Optimization = NonNullable<Agent["runtime"]>["optimization"];
