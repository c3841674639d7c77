import { groupBy } from "../../model/collections.ts";
import type { SystemPart } from "../system-part.ts";
import type { Arrival } from "../wiring.ts";
import type { Frame, Task } from "./frame.ts";
import { type Data, newData } from "./happening.ts";
import type { Slots, VariableSlot } from "./slots.ts";

export interface Delivery {
  tasks: Task[];
  /** Gives the data to the receivers' copies, and returns it. Absent where the item shares no value. */
  share?(data: Data): Data;
}

/**
 * How one item reaches its receivers. A value that it `shares` is in all their copies before any of them moves, so that
 * none sees an old one, whatever else the step has sent before.
 */
export function deliveryOf(arrivals: readonly Arrival[], frame: Frame, taskFor: (arrival: Arrival) => Task): Delivery {
  const copiesAt = ({ taker, kind }: Arrival): VariableSlot[] =>
    taker?.machine.events.get(kind)?.shares
      ? (taker.code.copies.get(kind) ?? []).flatMap((leaf) => frame.slots.slotOf(taker.holderOf(leaf)) ?? [])
      : [];
  const copies = arrivals.flatMap(copiesAt);
  if (copies.length === 0) return { tasks: arrivals.map(taskFor) };
  return {
    tasks: arrivals.map((arrival) => {
      const [copy] = copiesAt(arrival);
      const task = taskFor(arrival);
      if (!copy) return task;
      // The value may have changed again while the item waited, and the effect must not bring back the old one.
      const latest = (): Data => (frame.data.input ? frame.data : newData([""], [frame.slots.valueIn(copy)]));
      return frame.newTask(() => frame.post([task], latest()));
    }),
    share(data) {
      const place = data.names.indexOf("");
      for (const copy of place < 0 ? [] : copies) frame.set(copy, data.values[place] ?? null);
      return data;
    },
  };
}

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
