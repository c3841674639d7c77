import { constant, isComputed, literal, type Term, unknown } from "../../ecmascript/meaning.ts";
import type { Flow } from "./flow.ts";
import { Holder } from "./holder.ts";
import { isNothingThere, memberOf } from "./objects.ts";
import type { Snapshot } from "./snapshot.ts";
import { type End, isObject, NOTHING, orElse, termOf, UNDEFINED, type Value } from "./values.ts";

// Each function here adds assignments to the flow. Its result is `NOTHING`, or an exception where a value is one.

/** A variable that can hold an object or null has this text for any object. The object's members are variables too. */
const AN_OBJECT = constant("[object]");

/** A larger object is a table, and its members become variables only where the code names them. */
const MOST_MEMBERS = 50;

/** `Object.assign({}, context, changes)`. `current` is the snapshot that still has what the context has now. */
export function update(flow: Flow, context: Holder, changes: Value, current: Snapshot, cause: string): Value {
  return flow.each(changes, (end) => {
    if (isNothingThere(end)) return NOTHING;
    const base = end.sort === "made" ? end.base : end;
    if (!base || base.sort === "unknown" || (base.sort === "stored" && base.holder === context))
      return storeMembers(flow, context, end, NOTHING, current);
    // Which keys such an object has is not known, and each that it has replaces the context's.
    const members = end.sort === "made" ? end.members : new Map();
    return storeMembers(flow, context, { sort: "made", members, base: unknown(cause) }, NOTHING, current);
  });
}

/** A member that the object lacks is given `lacking`. */
export function storeMembers(flow: Flow, holder: Holder, object: End, lacking: Value, current?: Snapshot): Value {
  const own = object.sort === "made" && !object.isList ? object.members : new Map<string, Value>();
  if (own.size <= MOST_MEMBERS || holder.path.length === 0) for (const key of own.keys()) holder.member(key);
  const base = object.sort === "made" ? object.base : object;
  const isKept = base?.sort === "stored" && base.holder === holder && base.snapshot === current;
  let result: Value = NOTHING;
  for (const [key, member] of [...holder.members]) {
    const cause = `\`${member.path.join(".")}\` is part of a value that is not followed. Give it a key of its own`;
    const given = isKept ? (own.get(key) ?? NOTHING) : orElse(memberOf(flow, object, key, cause), () => lacking);
    const stored = flow.each(given, (end) => store(flow, member, end, current));
    result = orElse(result, () => stored);
  }
  return result;
}

function store(flow: Flow, holder: Holder, end: End, current?: Snapshot): Value {
  if (end === NOTHING || (end.sort === "stored" && end.holder === holder && end.snapshot === current)) return NOTHING;
  const term = isObject(end) ? noteObject(holder, end) : notePlain(holder, termOf(end, ""));
  const isSame = isComputed(term) && term.expression === current?.leafOf(holder);
  const statements = holder.assign(flow.looseBy === undefined ? term : unknown(flow.looseBy));
  if (holder.hasValue && !isSame) flow.add(...statements);
  if (!isNothingThere(end) || flow.looseBy !== undefined) return storeMembers(flow, holder, end, UNDEFINED, current);
  // No code reads the members of null, so none needs to be ready for their null.
  for (const { leaf, hasValue } of holder.below())
    if (hasValue) flow.add({ op: "assign", target: leaf, value: literal(null) });
  return NOTHING;
}

function noteObject(holder: Holder, object: End): Term {
  const source = object.sort === "stored" ? object.holder : undefined;
  holder.holds.add(source?.holds.has("lists") || (object.sort === "made" && object.isList) ? "lists" : "objects");
  if (source) holder.passTestsTo(source);
  if (source && !source.isEventData && !holder.isEventData) {
    holder.aliases.add(source);
    source.aliases.add(holder);
  }
  return (object.sort === "stored" && object.loose) || AN_OBJECT;
}

function notePlain(holder: Holder, term: Term): Term {
  if (term.sort === "open" && holder.holdsObjects && term.slot instanceof Holder)
    term.slot.holds.add(holder.holds.has("lists") ? "lists" : "objects");
  else if (term.sort !== "unknown" && term.sort !== "open" && !isNothingThere(term)) holder.holds.add("plain values");
  return term;
}
