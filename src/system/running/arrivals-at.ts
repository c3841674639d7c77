import { groupBy } from "../../model/collections.ts";
import type { SystemPart } from "../system-part.ts";
import type { Arrival } from "../wiring.ts";
import type { Slots } from "./slots.ts";

const placesByTarget = new WeakMap<readonly Arrival[], Map<SystemPart | undefined, number[]>>();

/** Those that a member takes, or that start one. One sender can have thousands of receivers, each of which has a search of its own. */
export function arrivalsAt(arrivals: readonly Arrival[], slots: Slots): Arrival[] {
  const matters = ({ target, taker }: Arrival): unknown =>
    target && slots.memberOf(target) && (taker || slots.slotOf(target.started));
  if (arrivals.length <= slots.members.length) return arrivals.filter(matters);
  const places = placesByTarget.get(arrivals) ?? groupBy(arrivals.keys(), (place) => arrivals[place]?.target);
  placesByTarget.set(arrivals, places);
  const own = slots.members.flatMap(({ part }) => places.get(part) ?? []);
  return own
    .sort((a, b) => a - b)
    .map((place) => arrivals[place] as Arrival)
    .filter(matters);
}
