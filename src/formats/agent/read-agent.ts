import { type Diagnostic, error, isError, type Path } from "../../model/diagnostic.ts";
import { isMapping } from "../../model/fields.ts";
import type { DocumentFormat } from "../format.ts";
import { valueReader, withoutEchoes } from "../read-value.ts";
import { missingName, onePartBundle, Translation } from "../translation.ts";
import { addGuards, isMatcherData } from "./agent-guards.ts";
import { agentSchema } from "./agent-schema.ts";
import { type AgentNode, addStates } from "./agent-states.ts";
import { addTransitions } from "./agent-transitions.ts";

const readAgent = valueReader(agentSchema);

/** An agent of the ai-agents framework. Its `name`, its `states:` and the switches for `timing` are read, and nothing else. */
export const agentFormat: DocumentFormat = {
  recognizes: (keys) => isMapping(keys.get("states")) || keys.has("systemprompt"),

  read({ value, locate, withData }, keys, { limits, fallbackName }) {
    if (!keys.get("states"))
      return {
        diagnostics: [error("missing-key", [], "The agent has no `states:`, so there is nothing to draw.")],
        locate,
      };
    const unreadable: Diagnostic[] = [];
    const { name = fallbackName, states: machine, runtime } = readAgent(value, unreadable);
    if (name === undefined) return { diagnostics: [...unreadable, missingName()], locate };

    const type = new Translation<Path>();
    const found = [] as Diagnostic[];
    const top: AgentNode = { path: [], at: ["states"], definition: machine, children: new Map() };
    const states = addStates(type, top, found);
    addTransitions(type, machine, { top, states, optimization: runtime?.optimization }, limits, found);
    addGuards(type, withData?.(isMatcherData) ?? value);
    const diagnostics = [...unreadable, ...withoutEchoes(found, unreadable)];
    // With values missing, the walker could only repeat what has been said.
    if (unreadable.some(isError)) return { diagnostics, locate };
    return {
      bundle: onePartBundle(name, type.written({ semantics: "agent", no_inheritance: true }), limits, diagnostics),
      diagnostics,
      locate: (paths) =>
        locate(paths.map((path) => (path[0] === "types" ? (type.placeOf(path.slice(2)) ?? []) : path))),
    };
  },
};
