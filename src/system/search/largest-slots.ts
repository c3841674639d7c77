import { groupBy } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import { inWords, keyOf, quotePart } from "../system-part.ts";
import type { Search } from "./search.ts";
import type { Stepper } from "./stepper.ts";

const SAMPLES = 2000;
/** A search with fewer configurations is not large, and has only had a low limit. */
const FEWEST = 200;

/** Names the machines and variables that have most values among the configurations of a search, if that is large. */
export function describeSize(search: Search, { runner: { slots }, packing }: Stepper): string[] {
  if (search.count < FEWEST) return [];
  const owners = [
    ...slots.members.flatMap(({ part, first, zones }) =>
      zones.all.map((zone) => ({ slot: first + zone, name: quotePart(part) })),
    ),
    ...slots.variables
      .filter(({ holder }) => holder !== holder.part.started)
      .map(({ index, holder }) => ({ slot: index, name: `the variable ${quote(keyOf(holder))}` })),
  ].map((owner) => ({ ...owner, seen: new Set<number>() }));
  for (let index = search.count - 1; index >= 0; index -= Math.ceil(search.count / SAMPLES)) {
    const here = search.select(index);
    for (const { slot, seen } of owners) seen.add(packing.codeIn(here, slot));
  }
  const weights = Array.from(
    groupBy(owners, ({ name }) => name),
    ([name, own]) => ({
      name,
      bits: own.reduce((sum, { seen }) => sum + Math.log2(seen.size), 0),
    }),
  ).sort((a, b) => b.bits - a.bits);
  const largest = weights.filter(({ bits }) => bits > 0 && 2 * bits >= (weights[0]?.bits ?? 0));
  return largest.length > 0 ? [`What makes it large is ${inWords(largest.map(({ name }) => name))}.`] : [];
}
