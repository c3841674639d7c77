import type { TypeDefinition } from "../../model/bundle.ts";
import { type Diagnostic, error, type Path, quote, warning } from "../../model/diagnostic.ts";
import { type Limits, limitError } from "../../model/limits.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import type { Translation } from "../translation.ts";
import type { AgentMachine, AgentTransition, Optimization } from "./agent-schema.ts";
import type { AgentNode } from "./agent-states.ts";
import { checkTiming, inOrderOfTiming } from "./agent-timing.ts";
import { guardText, guardValue } from "./guard-text.ts";

type Details = Omit<TypeDefinition["transitions"][number], "from" | "to">;

function descend(from: AgentNode | undefined, dotted: string): AgentNode | undefined {
  return dotted.split(".").reduce((node, name) => node?.children.get(name), from);
}

/** The framework's order: `^x` from the top; else a top-level name, a sibling, a child, a dotted path from the top. */
function resolveTarget(target: string, from: AgentNode, top: AgentNode): AgentNode | undefined {
  if (target.startsWith("^")) return top.children.get(target.slice(1)) ?? descend(top, target.slice(1));
  return (
    top.children.get(target) ?? from.parent?.children.get(target) ?? from.children.get(target) ?? descend(top, target)
  );
}

/** Entry goes on through `initial`, so a state that has one is never the current state. */
function canBeCurrent(state: AgentNode): boolean {
  return state.definition.initial === undefined;
}

export function addTransitions(
  type: Translation<Path>,
  machine: AgentMachine,
  { top, states, optimization }: { top: AgentNode; states: readonly AgentNode[]; optimization: Optimization },
  limits: Limits,
  diagnostics: Diagnostic[],
): void {
  const suggest = suggestFrom(() => states.map((state) => state.path.join(".")));

  /** Draws the transition from each source for which its target exists. Returns the first target. */
  function draw(sources: readonly AgentNode[], target: string, at: Path, details: Details): AgentNode | undefined {
    const ends = sources.map((source) => resolveTarget(target, source, top));
    for (const [index, to] of ends.entries()) {
      if (to) type.add("transitions", at, { from: sources[index]?.path, to: to.path, ...details });
    }
    const first = ends.find(Boolean) ?? resolveTarget(target, top, top);
    if (!first)
      diagnostics.push(
        error("dangling-reference", at, `There is no state ${quote(target)} to go to from here.${suggest(target)}`),
      );
    return first;
  }

  function detailsOf(transition: AgentTransition, at: Path): Details {
    const { guard, priority, auto, cooldown_turns } = transition;
    const intent = transition.intent?.trim() || undefined;
    const when = transition.when?.trim() || undefined;
    const value = guardValue(guard);
    if (value !== undefined) {
      const message = `This guard is always ${value}. Only what stands in \`{{ }}\` is evaluated.`;
      diagnostics.push(warning("constant-guard", [...at, "guard"], message));
    }
    const isTried = checkTiming(transition, optimization, at, diagnostics);
    return {
      event: intent ?? when,
      guard: guardText(guard, [...at, "guard"], diagnostics),
      priority,
      intent: intent !== undefined,
      prose: intent && when?.slice(0, limits.nameLength).toWellFormed(),
      guard_value: value,
      manual: auto === false || !isTried,
      cooldown: cooldown_turns || undefined,
    };
  }

  function warnIfBare(to: AgentNode | undefined, { guard, intent, when, auto }: AgentTransition, at: Path): void {
    const hasCause = (guard ?? null) !== null || intent?.trim() || when?.trim();
    if (!to || hasCause || auto === false) return;
    diagnostics.push(warning("never-runs", at, "This never fires: it has no `guard`, `intent` or `when`."));
  }

  function drawOwn(state: AgentNode, target: string, at: Path, details: Details): AgentNode | undefined {
    const to = draw([state], target, at, details);
    if (to && to.parent !== top && to.parent !== state.parent) {
      diagnostics.push(
        warning("unsupported-target", at, "ai-agents lets a state go only to a sibling or a top-level state."),
      );
    }
    if (to && !canBeCurrent(state)) {
      diagnostics.push(
        warning(
          "never-runs",
          at,
          "This never fires: the state's `initial` child takes over, and inherits no transitions.",
        ),
      );
    }
    return to;
  }

  /** An implicit transition needs both of its keys. */
  function hasBoth(definition: object, keys: readonly string[], at: Path): boolean {
    const [given, ...others] = keys.filter((key) => (definition as Record<string, unknown>)[key] !== undefined);
    if (given && others.length === 0) {
      diagnostics.push(
        warning("never-runs", [...at, given], `\`${keys.join("` and `")}\` work only together, so this is not drawn.`),
      );
    }
    return others.length > 0;
  }

  for (const state of states) {
    const { transitions = [], timeout_to = "", max_turns } = state.definition;
    for (const [index, transition] of inOrderOfTiming(transitions)) {
      const at = [...state.at, "transitions", index];
      const to = drawOwn(state, transition.to, [...at, "to"], { ...detailsOf(transition, at), origin: "declared" });
      warnIfBare(to, transition, at);
    }
    if (hasBoth(state.definition, ["timeout_to", "max_turns"], state.at)) {
      drawOwn(state, timeout_to, [...state.at, "timeout_to"], { guard: `turns >= ${max_turns}`, origin: "timeout" });
    }
  }

  const { global_transitions: globals, fallback = "", max_no_transition } = machine;
  const sources = states.filter(canBeCurrent);
  if (sources.length * globals.length > limits.records) {
    diagnostics.push(
      limitError(
        limits,
        "records",
        [...top.at, "global_transitions"],
        "Drawn from each state, these are too many records",
      ),
    );
    return;
  }
  for (const [index, transition] of inOrderOfTiming(globals)) {
    const at = [...top.at, "global_transitions", index];
    const to = draw(sources, transition.to, [...at, "to"], { ...detailsOf(transition, at), origin: "global" });
    if (to && to.parent !== top) {
      const message = "ai-agents 1.1.2 lets a global transition go only to a top-level state.";
      diagnostics.push(warning("unsupported-target", [...at, "to"], message));
    }
    warnIfBare(to, transition, at);
  }
  if (hasBoth(machine, ["fallback", "max_no_transition"], top.at)) {
    // The fallback counts only checks that had a candidate.
    const hasCandidate = (transitions: readonly AgentTransition[] = []): boolean =>
      transitions.some(({ auto }) => auto !== false);
    const counting = hasCandidate(globals)
      ? sources
      : sources.filter((state) => hasCandidate(state.definition.transitions));
    draw(counting, fallback, [...top.at, "fallback"], {
      guard: `turns without a transition >= ${max_no_transition}`,
      origin: "fallback",
    });
  }
}
