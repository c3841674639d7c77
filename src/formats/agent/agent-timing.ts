import { type Diagnostic, type Path, warning } from "../../model/diagnostic.ts";
import { type AgentTransition, type Optimization, TIMINGS } from "./agent-schema.ts";

/** The transitions with their places in the list, those that a turn tries earlier first. */
export function inOrderOfTiming(transitions: readonly AgentTransition[]): [number, AgentTransition][] {
  const rank = ({ timing = "post_response" }: AgentTransition): number => TIMINGS.indexOf(timing);
  return [...transitions.entries()].sort(([, a], [, b]) => rank(a) - rank(b));
}

/** Why the framework would not load a transition with this timing. */
function refusalOf(transition: AgentTransition, optimization: Optimization): string | undefined {
  const { timing, requires_response, guard, intent, when } = transition;
  const isDeterministic = (guard ?? null) !== null || intent !== undefined;
  if (requires_response) return "together with `requires_response`";
  if (timing === "pre_response") {
    if (!isDeterministic) return "without a `guard` or `intent`";
    return when?.trim() ? "together with `when`" : undefined;
  }
  if (!isDeterministic && !when?.trim()) return "without a `guard`, `intent` or `when`";
  if (optimization?.enabled && optimization.speculative_state_transitions) return undefined;
  return "unless `runtime.optimization` sets `enabled` and `speculative_state_transitions`";
}

/** Warns of a timing that the framework refuses or passes over. Returns whether it ever tries the transition. */
export function checkTiming(
  transition: AgentTransition,
  optimization: Optimization,
  at: Path,
  diagnostics: Diagnostic[],
): boolean {
  const { timing = "post_response" } = transition;
  if (timing === "post_response") return true;
  const refusal = refusalOf(transition, optimization);
  if (refusal) {
    const message = `ai-agents refuses the timing \`${timing}\` ${refusal}.`;
    diagnostics.push(warning("unsupported-timing", [...at, "timing"], message));
    return true;
  }
  if (timing === "parallel" || (optimization?.enabled && optimization.pre_response_deterministic_transitions))
    return true;
  const message =
    "This never fires unless `runtime.optimization` sets `enabled` and `pre_response_deterministic_transitions`.";
  diagnostics.push(warning("never-runs", [...at, "timing"], message));
  return false;
}
