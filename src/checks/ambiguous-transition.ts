import { ELSE_GUARD, INLINE_GUARD } from "../model/bundle.ts";
import { append, groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import type { StateNode, Transition } from "../model/machine.ts";
import { type Chart, NO_EVENT } from "../statechart/chart.ts";
import type { Semantics } from "../statechart/semantics.ts";
import { aboutTransition, type TypeFinding } from "./type-finding.ts";

/** For each state, its transitions on one event that neither guard nor priority tells apart. */
export function findAmbiguities({ states, semantics }: Chart): Map<StateNode, TypeFinding[]> {
  const findings = new Map<StateNode, TypeFinding[]>();
  for (const state of states) {
    for (const [event, transitions] of state.kind === "history" ? [[NO_EVENT, state.defaults] as const] : state.on) {
      if (transitions.length < 2) continue;
      const written = new Set(
        transitions.flatMap((each) => (each.written && !each.written.isRepeat ? each.written : [])),
      );
      for (const rivals of groupBy(
        written,
        ({ definition }) => `${definition.origin ?? "declared"} ${definition.priority ?? 0}`,
      ).values()) {
        const finding = judge(
          rivals.sort((a, b) => Number(a.at[1]) - Number(b.at[1])),
          event,
          semantics,
        );
        if (finding && state.node) append(findings, state.node, finding);
      }
    }
  }
  return findings;
}

function judge(
  rivals: readonly Transition[],
  event: string,
  { precedence, nesting, matching, isSketch }: Semantics,
): TypeFinding | undefined {
  const conditions = new Set<string>();
  for (const rival of rivals) {
    // In a sketch, a label out of a choice is part of the condition, and an arrow without one only says what can follow.
    const label = event === NO_EVENT ? rival.events : [];
    const condition = rival.isElse ? ELSE_GUARD : [...label, rival.guard ?? []].flat().join(" ");
    if (isSketch && event === NO_EVENT && condition === "") continue;

    // After a choice, and where the format's order says so, the one without a guard is taken only when no other is.
    const bareIsLast = rival.from.kind === "choice" || precedence !== "guarded-first" || nesting !== "inherits";
    const isSame = conditions.has(condition) && rival.guard !== INLINE_GUARD;
    const overlaps = !bareIsLast && conditions.size > 0 && (condition === "" || conditions.has(""));
    if (isSame || overlaps) {
      // SCXML and XState say that the first is taken, so there the second is only never used.
      const on = event === NO_EVENT ? "without an event" : `on ${quote(event)}`;
      const says = `has more than one transition ${on} that can fire at once. Give them guards that exclude each other, or priorities.`;
      return aboutTransition(
        rival,
        { code: "ambiguous-transition", severity: isSame && !isSketch && matching === "exact" ? "error" : "warning" },
        says,
      );
    }
    conditions.add(condition);
  }
  return undefined;
}
