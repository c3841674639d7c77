import { ELSE_GUARD, INLINE_GUARD, type SemanticsName } from "./bundle.ts";
import { printExpression } from "./code/print.ts";
import { groupBy } from "./collections.ts";
import { type Diagnostic, error, quote, warning } from "./diagnostic.ts";
import type { Transition } from "./machine.ts";
import { namePath } from "./namespace.ts";

/** Finds what tells apart transitions with the same ends and events, and reports those that are just alike. */
export function markTwins(
  transitions: readonly Transition[],
  semantics: SemanticsName,
  diagnostics: Diagnostic[],
): void {
  const endsAndEvents = ({ from, targets, events }: Transition): string =>
    `${from.index} ${targets.length === 1 ? targets[0]?.index : targets.map(({ index }) => index)} ${events.length === 1 ? `=${events[0]}` : JSON.stringify(events)}`;
  for (const twins of groupBy(transitions, endsAndEvents).values()) {
    if (twins.length === 1) continue;
    const distinct = groupBy(twins, (twin) => JSON.stringify(guardAndOrigin(twin)));
    for (const alike of distinct.values()) {
      // A sketch or SysML may draw one arrow twice with two effects, and two inline guards only look alike. Anywhere
      // else, one of the two could never fire.
      const mayDiffer = semantics === "mermaid" || semantics === "sysml" || alike[0]?.guard === INLINE_GUARD;
      const byEffect = mayDiffer ? groupBy(alike, effectNames) : new Map([["", alike]]);
      for (const [effects, [first, ...others]] of byEffect) {
        if (!first) continue;
        if (byEffect.size > 1) first.twinWords = [...guardAndOrigin(first), effects];
        else if (distinct.size > 1) first.twinWords = guardAndOrigin(first);
        for (const other of others) markRepeat(other, first, semantics, diagnostics);
      }
    }
  }
}

/** An `if` counts by what it says, so that other spaces or brackets change no id. */
function guardAndOrigin({ guard = "", condition, isElse, definition }: Transition): string[] {
  const written = definition.guard === undefined ? condition?.condition : undefined;
  return [
    isElse ? ELSE_GUARD : written ? `if ${printExpression(written.tree)}` : guard,
    definition.origin ?? "declared",
  ];
}

function effectNames({ effects }: Transition): string {
  return JSON.stringify(effects.map(namePath));
}

function markRepeat(repeat: Transition, first: Transition, semantics: SemanticsName, diagnostics: Diagnostic[]): void {
  repeat.isRepeat = true;
  const twice = `The transition from ${quote(first.from.name)} to ${quote((first.targets[0] ?? first.from).name)} is declared twice`;
  const isSame =
    effectNames(repeat) === effectNames(first) &&
    repeat.definition.priority === first.definition.priority &&
    repeat.isInternal === first.isInternal;
  // SCXML and XState allow it, and take the first.
  const isAllowed =
    (semantics === "scxml" || semantics === "xstate") && repeat.definition.priority === first.definition.priority;
  diagnostics.push(
    isSame || isAllowed
      ? warning(
          "repeated-transition",
          repeat.at,
          `${twice}. ${isSame ? "It is drawn once." : "The second never fires, and is not drawn."}`,
        )
      : error("duplicate-id", repeat.at, `${twice} with one event and guard. Change either, or remove one.`),
  );
}
