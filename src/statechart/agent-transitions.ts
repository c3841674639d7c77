import { append, groupBy } from "../model/collections.ts";
import type { Transition } from "../model/machine.ts";
import { type ChartState, type ChartTransition, NO_EVENT, newTransition } from "./chart.ts";

/**
 * Gives an agent's state its transitions, in the order in which the ai-agents framework tries them:
 * 1. the timeout;
 * 2. each that has a guard, whatever the event;
 * 3. each whose intent is the event, even if its guard failed;
 * 4. each without a guard whose prose is the event;
 * 5. the fallback.
 * Priority orders the transitions within each of these, and a transition that fits none never fires.
 */
export function orderAgentTransitions(state: ChartState, own: ChartTransition[]): void {
  const byOrigin = groupBy(own, ({ written }) => written?.definition.origin ?? "declared");
  const candidates = [...(byOrigin.get("declared") ?? []), ...(byOrigin.get("global") ?? [])]
    .sort((a, b) => b.priority - a.priority)
    .flatMap((transition) => {
      const { manual, cooldown, intent, prose, guard, guard_value } = (transition.written as Transition).definition;
      if (manual) return [];
      transition.cooldown = cooldown ?? 0;
      const hasGuard = guard !== undefined || guard_value !== undefined;
      const intents = intent ? transition.events : [];
      const prompts = intent ? [prose ?? []].flat() : transition.events;
      return { transition, hasGuard, value: guard_value, intents, prompts };
    });
  // The passes are in order already, so priority must not count a second time.
  const copy = (transition: ChartTransition, changes?: Partial<ChartTransition>): ChartTransition =>
    newTransition(state, transition.targets, { ...transition, priority: 0, ...changes });
  const add = (events: readonly string[], transition: ChartTransition): void => {
    for (const event of events) append(state.on, event, transition);
  };

  // Turns are not counted. A timeout or fallback fires where a step says that its guard holds, or has no event.
  const timeouts = byOrigin.get("timeout") ?? [];
  const fallbacks = byOrigin.get("fallback") ?? [];
  const guarded = candidates
    .filter(({ hasGuard, value }) => hasGuard && value !== false)
    .map(({ transition, value }) => copy(transition, value ? { guards: [] } : {}));
  state.beforeAny = [...timeouts.map((timeout) => copy(timeout, { assumed: false })), ...guarded];
  state.afterAny = fallbacks.map((fallback) => copy(fallback, { assumed: false }));

  for (const { transition, intents } of candidates) add(intents, copy(transition, { guards: [] }));
  for (const { transition, hasGuard, prompts } of candidates) add(hasGuard ? [] : prompts, copy(transition));
  // These have been tried before. They stand here too, so that a step which names one learns that its guard failed.
  for (const transition of guarded) add(transition.events.length > 0 ? transition.events : [NO_EVENT], transition);
  for (const transition of state.afterAny) add([NO_EVENT], transition);
  for (const transition of [...timeouts, ...fallbacks]) add([NO_EVENT], copy(transition, { guards: [] }));
}
