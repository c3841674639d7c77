import { INLINE_GUARD, type TypeDefinition } from "../bundle.ts";
import { NOT_READ, whyUnread } from "../code/program.ts";

// Up to encoding 2, SCXML, XState and agents were read without their code. A guard was stored as a name, which would now
// pass for an external one, and an action as one that does nothing.

const XSTATE_EVENTS = /^xstate\.(after|done\.actor|error\.actor|snapshot)\./;
const SCXML_EVENTS = /^(error|done\.invoke)(\.|$)/;
/** Any other of XState's actions may be a name for `enqueueActions`, or for a `raise` that is computed. */
const XSTATE_RAISES_NOTHING = /^xstate\.(assign|log|cancel|emit|sendParent)( |$)/;
const SCXML_MAY_RAISE = /^(if|foreach|script|send)( |$)/;
const SCXML_MAY_FAIL = /^(assign|log|cancel) /;

/** No reader wrote any of these. In a bundle that a person wrote, a name is only a name. */
function isHandWritten({ events, ports, edges, item_kinds, scenarios, rules, requirements, actions }: TypeDefinition) {
  const lists = [events, ports, edges, item_kinds, scenarios, rules, requirements];
  return lists.some((list) => list?.length) || actions.some(({ emits }) => emits);
}

/** Makes opaque all that was code in the file from which the type was read. No record changes by that. */
export function markUnreadCode(type: TypeDefinition): void {
  if (isHandWritten(type)) return;
  if (type.semantics === "agent") markAgentGuards(type);
  if (type.semantics !== "scxml" && type.semantics !== "xstate") return;

  for (const guard of type.guards) if (guard.holds_when === undefined) guard.code ??= NOT_READ;
  for (const transition of type.transitions) if (transition.guard === INLINE_GUARD) transition.code ??= NOT_READ;

  const events = [...new Set(type.transitions.flatMap(({ event, events = [] }) => event ?? events))];
  const takesErrors = events.some((event) => /^(\*|error)(\.|$)/.test(event));
  const mayRaise = (name: string): boolean =>
    type.semantics === "xstate"
      ? !XSTATE_RAISES_NOTHING.test(name)
      : SCXML_MAY_RAISE.test(name) || (takesErrors && SCXML_MAY_FAIL.test(name));
  const unread = type.actions.filter(({ name, raises }) => !raises && mayRaise(name));
  for (const action of unread) action.code ??= NOT_READ;

  const sent = new Set(unread.flatMap(({ name }) => eventsNamedIn(name)));
  const isOwn = (event: string): boolean =>
    type.semantics === "xstate" ? XSTATE_EVENTS.test(event) : SCXML_EVENTS.test(event) || sent.has(event);
  type.events = events.filter(isOwn).map((name) => ({ name, opaque: whyUnread(NOT_READ) }));
}

/** An SCXML action's name is its text, such as `if ready { raise go.fast }`. A transition on `go` takes that too. */
function eventsNamedIn(action: string): string[] {
  return Array.from(action.matchAll(/\b(?:raise|send) ([^\s;]+)/g), ([, event = ""]) => event.split(".")).flatMap(
    (words) => words.map((_, index) => words.slice(0, index + 1).join(".")),
  );
}

/** The guards of a timeout and of the fallback are our own, and a constant one has its value. */
function markAgentGuards(type: TypeDefinition): void {
  const declared = new Set(type.guards.map(({ name }) => name));
  for (const { guard, guard_value, origin } of type.transitions) {
    const isTemplate = guard_value === undefined && (origin === "declared" || origin === "global");
    if (guard === undefined || !isTemplate || declared.has(guard)) continue;
    declared.add(guard);
    type.guards.push({ name: guard, code: NOT_READ });
  }
}
