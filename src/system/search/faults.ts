import { namedEvent } from "../../model/machine.ts";
import type { Cone } from "../cones/cone.ts";
import type { Monitor } from "../running/monitor.ts";
import type { Played } from "../running/played.ts";
import { pathUnder, type SystemPart } from "../system-part.ts";

/** The runs that a question is about. A fault is named `part.event`, and counts each time that it fires. */
export interface FaultLimit {
  most: number;
  /** No run has all the faults of one of these lists. */
  without?: readonly (readonly string[])[];
}

const BITS_OF_A_LIST = 24;

function faultOf(part: SystemPart, offered: string): string | undefined {
  const event = namedEvent(part.machine, offered);
  return part.machine.events.get(event)?.fault ? pathUnder(part.path, event) : undefined;
}

export function hasFaults({ machines }: Pick<Cone, "machines">): boolean {
  return machines.some(({ type }) => type.events.some(({ fault }) => fault));
}

export function faultsIn(played: readonly Played[]): string[] {
  return played
    .flatMap(({ happened, ending }) => (ending === "done" ? happened : []))
    .flatMap(({ part, event, outcome }) => (part && outcome === "fired" && faultOf(part, event)) || [])
    .sort();
}

/** Bars each step that has one fault too many. Nothing if there is no limit, or no fault. */
export function faultMonitor(cone: Cone, limit: FaultLimit | undefined): Monitor | undefined {
  if (!limit || !hasFaults(cone)) return undefined;
  const { most, without = [] } = limit;
  /** By code, the faults that have come. Those that no list names are only counted. */
  const lists: string[][] = [[]];
  const codes = new Map<string, number>();
  function codeAfter(code: number, fault: string): number | undefined {
    const list = [...(lists[code] ?? []), fault].sort();
    if (list.length > most || without.some((barred) => hasAll(list, barred))) return undefined;
    const key = JSON.stringify(list);
    if (!codes.has(key)) codes.set(key, lists.push(list) - 1);
    return codes.get(key);
  }
  return {
    key: JSON.stringify(limit),
    bits: [Math.min(BITS_OF_A_LIST, without.length > 0 ? BITS_OF_A_LIST : Math.ceil(Math.log2(most + 1)))],
    attach: (frame, slot) => ({
      onEvent(part, event) {
        const fault = faultOf(part, event);
        if (fault === undefined) return undefined;
        const name = without.some((barred) => barred.includes(fault)) ? fault : "";
        return () => {
          const code = codeAfter(frame.slots.read(slot), name);
          if (code === undefined) frame.ending = "barred";
          else frame.slots.write(slot, code);
        };
      },
    }),
  };
}

function hasAll(list: readonly string[], wanted: readonly string[]): boolean {
  const countIn = (faults: readonly string[], fault: string): number => faults.filter((each) => each === fault).length;
  return wanted.every((fault) => countIn(list, fault) >= countIn(wanted, fault));
}
