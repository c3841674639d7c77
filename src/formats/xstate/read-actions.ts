import { isMapping } from "../../model/fields.ts";
import { raisingName } from "../statechart/declarations.ts";
import { CREATORS } from "./code/globals.ts";
import { RAISE } from "./event-names.ts";
import { withParams } from "./read-guards.ts";
import type { XAction } from "./xstate-schema.ts";

export interface ReadAction {
  text: string;
  /** The action as an ECMAScript expression. Absent for a name that JSON gives no code for. */
  script?: string;
}

export function readAction(action: XAction): ReadAction {
  const { type, name, params } = action;
  const given = (key: "event" | "delay" | "id" | "sendId"): unknown =>
    action[key] ?? (isMapping(params) ? params[key] : undefined);
  const event = given("event");
  const written = given("delay");
  // YAML gives a number as text, and `after` takes such a text as a number too.
  const delay = typeof written === "string" && /^\d+(\.\d+)?$/.test(written) ? Number(written) : written;
  const own = { ...action, event, delay, id: given("id"), sendId: given("sendId") };
  const raised = isMapping(event) ? event.type : event;
  const isRaise = type === RAISE && typeof raised === "string" && delay === undefined;
  return {
    text: isRaise ? (name ?? raisingName(raised)) : withParams(name ?? type, params),
    script: action.script ?? (type.startsWith("xstate.") ? scriptOfOwn(own) : undefined),
  };
}

/** For one of XState's own actions in JSON. In what we write, `source` is its last argument but for the options. */
function scriptOfOwn({ type, event, delay, id, sendId, to, assignment, conds, source }: XAction): string {
  const creator = type.slice("xstate.".length);
  const keys: readonly string[] = Object.hasOwn(CREATORS, creator) ? CREATORS[creator as keyof typeof CREATORS] : [];
  const key = keys.findLast((each) => each !== "options");
  const data = JSON.stringify({
    type,
    event,
    delay,
    id,
    sendId,
    to: to ?? (source && "#_internal"),
    assignment,
    conds,
  });
  return source === undefined || key === undefined ? data : `{...${data}, ${key}: ${source}\n}`;
}
