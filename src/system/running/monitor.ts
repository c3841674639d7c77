import type { SystemPart } from "../system-part.ts";
import type { Clock } from "../timers.ts";
import type { Frame } from "./frame.ts";

/** Watches the steps of a search, and keeps what it has seen in slots of its own. They all start at 0. */
export interface Monitor {
  /** How wide each slot is. */
  readonly bits: readonly number[];
  /** The first slot is then that of this clock, as `timer-slots.ts` has it. */
  readonly clock?: Clock;
  /** The places of the slots that only tell of the last step, and are 0 in each configuration. */
  readonly marks?: readonly number[];
  /** It reads external variables, which the world can change while nothing else happens. */
  readonly readsTheWorld?: boolean;
  /** Equal for monitors that watch a cone alike, so that they can share a search. */
  readonly key?: string;
  attach(frame: Frame, firstSlot: number): Watch;
}

export interface Watch {
  /** Is called after each step, and before it too if the monitor reads the world. */
  look?(): void;
  /** What is to be done when the part takes the event, if anything. */
  onEvent?(part: SystemPart, event: string): (() => void) | undefined;
  /** Its clock has fallen due. */
  onClock?(): void;
  /** How often it has begun to watch for something. */
  openings?(): number;
}

/** The first monitor, and the others beside it, which have no clock and read nothing. */
export function together(first: Monitor, ...others: (Monitor | undefined)[]): Monitor {
  const monitors = [first, ...others].filter((each) => each !== undefined);
  const offsets = monitors.map((_, index) => monitors.slice(0, index).flatMap(({ bits }) => bits).length);
  return {
    clock: first.clock,
    readsTheWorld: first.readsTheWorld,
    bits: monitors.flatMap(({ bits }) => bits),
    marks: monitors.flatMap(({ marks = [] }, index) => marks.map((place) => place + (offsets[index] as number))),
    attach(frame, firstSlot) {
      const watches = monitors.map((each, index) => each.attach(frame, firstSlot + (offsets[index] as number)));
      return {
        ...watches[0],
        look() {
          for (const watch of watches) watch.look?.();
        },
        onEvent(part, event) {
          const doings = watches.flatMap((watch) => watch.onEvent?.(part, event) ?? []);
          return () => {
            for (const doing of doings) doing();
          };
        },
      };
    },
  };
}
