import { groupBy } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { findRivals } from "../model/machine.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import type { Chart, ChartState } from "./chart.ts";

/** Reads a list of active states as replay writes one: a repeated name means the state inside one named before it. */
export function statesNamed(chart: Chart, names: readonly string[], place = "`from`"): ChartState[] {
  const byName = groupBy(chart.states, (state) => state.name);
  const byPlace = groupBy(chart.states, ({ parent, name }) => `${parent?.order} ${name}`);
  const named = new Set<ChartState>();
  let previous = chart.root;
  for (const name of names) {
    const namesakes = byName.get(name) ?? [];
    const inside = (parent?: ChartState): ChartState | undefined =>
      byPlace.get(`${parent?.order} ${name}`)?.find((each) => !named.has(each));
    let state = namesakes.length === 1 ? namesakes[0] : undefined;
    for (let parent: ChartState | undefined = previous; parent && !state; parent = parent.parent)
      state = inside(parent);
    state ??= [...named].map(inside).findLast(Boolean);
    if (!state) {
      const hint = namesakes.length > 1 ? " Name the states around it first." : suggestFrom(() => byName.keys())(name);
      throw new RequestError("bad-request", `${place} names no single state ${quote(name)}.${hint}`);
    }
    named.add(state);
    previous = state;
  }

  // Where nesting is only drawn, the boxes around a state may be named too, but are not active.
  for (const { node } of chart.semantics.nesting === "draws" ? [...named] : []) {
    for (let box = node?.parent; box; box = box.parent) named.delete(chart.stateOf(box));
  }
  const rivals = chart.hasFlatFork ? undefined : findRivals([...named], (state) => state.isParallel);
  if (rivals)
    throw new RequestError(
      "bad-request",
      `${quote(rivals[0].name)} and ${quote(rivals[1].name)} cannot both be active.`,
    );
  return [...named];
}
