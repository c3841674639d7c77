import { type Arguments, blocksOf, OUTCOME, outcomeAt, type Send, type Statement } from "../../model/code/tree.ts";
import type { FlowNode } from "../../model/flow-graph.ts";
import type { SystemPart } from "../system-part.ts";
import type { Arrival, Wiring } from "../wiring.ts";

/** A statement that a part's machine can run. */
export interface Site {
  part: SystemPart;
  action: FlowNode;
  statement: Statement;
  /** The statement in whose block it stands. */
  around?: Statement;
}

export function sitesIn(part: SystemPart): Site[] {
  const sites: Site[] = [];
  for (const [action, program] of part.code.programs)
    for (const statement of program) sites.push({ part, action, statement });
  for (const { action, statement: around } of sites) {
    for (const statement of blocksOf(around).flat()) sites.push({ part, action, statement, around });
  }
  return sites;
}

/** An event with its data, and the machines that it is offered to. */
export interface Message {
  event: string;
  data: Arguments;
  takers: readonly SystemPart[];
}

/** The locals that a send sets, each with the part whose answer it gets, if one takes the event. */
export function outcomesOf(part: SystemPart, send: Send, wiring: Wiring): [local: string, taker?: SystemPart][] {
  if (send.isDirect) return [[OUTCOME, messageOf(part, send, wiring)?.takers[0]]];
  return wiring.routeOf(part, send).map(({ taker }, index) => [outcomeAt(index + 1), taker]);
}

/** What a statement sends or raises, if it does. */
export function messageOf(part: SystemPart, statement: Statement, wiring: Wiring): Message | undefined {
  if (statement.op === "raise") return { event: statement.event, data: statement.data, takers: [part] };
  if (statement.op !== "send") return undefined;
  const takers = part.code.isItem(statement) ? takersOn(wiring.routeOf(part, statement)) : [part];
  return { event: statement.kind, data: statement.data, takers };
}

/** One sender can have thousands of receivers, each of which has a search of its own. */
const takersByRoute = new WeakMap<readonly Arrival[], SystemPart[]>();

function takersOn(route: readonly Arrival[]): SystemPart[] {
  const takers = takersByRoute.get(route) ?? route.flatMap(({ taker }) => taker ?? []);
  takersByRoute.set(route, takers);
  return takers;
}
