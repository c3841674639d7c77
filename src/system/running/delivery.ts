import type { Arrival } from "../wiring.ts";
import type { Frame, Task } from "./frame.ts";
import { type Data, newData } from "./happening.ts";
import type { VariableSlot } from "./slots.ts";

export interface Delivery {
  tasks: Task[];
  /** Gives the data to the receivers' copies, and returns it. Absent where the item shares no value. */
  share?(data: Data): Data;
}

interface Deliverer {
  frame: Frame;
  delivering(arrivals: readonly Arrival[]): Task[];
}

/**
 * How one item reaches its receivers. A value that it `shares` is in all their copies before any of them moves, so that
 * none sees an old one, whatever else the step has sent before.
 */
export function deliveryOf(arrivals: readonly Arrival[], { frame, delivering }: Deliverer): Delivery {
  const copiesAt = ({ taker, kind }: Arrival): VariableSlot[] =>
    taker?.machine.events.get(kind)?.shares
      ? (taker.code.copies.get(kind) ?? []).flatMap((leaf) => frame.slots.slotOf(taker.holderOf(leaf)) ?? [])
      : [];
  const copies = arrivals.flatMap(copiesAt);
  if (copies.length === 0) return { tasks: delivering(arrivals) };
  return {
    tasks: arrivals.flatMap((arrival) => {
      const [copy] = copiesAt(arrival);
      const tasks = delivering([arrival]);
      // The value may have changed again while the item waited, and the effect must not bring back the old one.
      return copy ? frame.newTask(() => frame.post(tasks, newData([""], [frame.slots.valueIn(copy)]))) : tasks;
    }),
    share(data) {
      const place = data.names.indexOf("");
      for (const copy of place < 0 ? [] : copies) frame.set(copy, data.values[place] ?? null);
      return data;
    },
  };
}
