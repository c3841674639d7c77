import type { Statement } from "../../model/code/tree.ts";
import { readTime, showTime } from "../../model/time.ts";
import { branch } from "../ecmascript/slots.ts";

/** As a bundle spells it. Nothing for a number that is no time of ours. Engines take a negative delay as none. */
export function delayOf(milliseconds: number): string | undefined {
  const micros = readTime(`${Math.max(0, milliseconds)} ms`);
  return typeof micros === "number" ? showTime(micros) : undefined;
}

/** For a `cancel` whose id only a run can tell. It may be any one of these, or none. */
export function cancelAny(ids: Iterable<string>, cause: string): Statement[] {
  return [...ids].sort().flatMap((id) => branch({ op: "opaque", cause }, [{ op: "cancel", id }]));
}
