import { nodesOf } from "../../../model/code/tree.ts";
import { constant, isComputed, literal, operation, type Term, throws, unknown } from "../../ecmascript/meaning.ts";
import { isNullish } from "../../ecmascript/operators.ts";
import type { Flow } from "./flow.ts";
import { Holder } from "./holder.ts";
import type { Snapshot } from "./snapshot.ts";
import {
  type End,
  endsOf,
  isObject,
  type Made,
  mapEnds,
  NOTHING,
  orElse,
  perhaps,
  pick,
  termOf,
  UNDEFINED,
  type Value,
} from "./values.ts";

/** The length of a text that is not empty. */
export const SOME_LENGTH = unknown('the length of a text is not computed. Compare the text with "" or with 0');

export function isNothingThere(end: End): boolean {
  return !isObject(end) && isNullish(termOf(end, ""));
}

export function readHolder(flow: Flow, holder: Holder, snapshot: Snapshot): Value {
  const exposed = flow.exposed.get(holder);
  const plain = exposed === undefined ? holder.read(snapshot.leafOf(holder)) : unknown(exposed);
  if (!holder.holdsObjects) return plain;
  const stored = { sort: "stored", holder, snapshot } as const;
  const name = `\`${holder.path.join(".")}\``;
  if (holder.isEventData && !holder.distrust) {
    const cause = `an event's ${name} is an object that may be missing. Give the event plain fields`;
    return plain.sort === "choice" ? perhaps(cause, plain.yes, stored) : stored;
  }
  return mapEnds(plain, (end) => {
    const term = end as Term;
    if (isNullish(term)) return term;
    if (isComputed(term) && !holder.holds.has("plain values"))
      return term.isLoose ? { ...stored, loose: term } : stored;
    const mixed = unknown(`${name} is given both objects and plain values. Keep to one of them`);
    return { ...stored, loose: term.sort === "unknown" ? term : mixed };
  });
}

/** `object[key]`. It throws on null only where no opaque choice leads there, since the code may know better. */
export function readMember(flow: Flow, object: Value, key: string, cause: string): Value {
  return flow.each(object, (end) => {
    if (!isNothingThere(end)) return orElse(memberOf(flow, end, key, cause), () => UNDEFINED);
    return isCertain(object) ? throws(`the code reads \`${key}\` of null or undefined`) : unknown(cause);
  });
}

function isCertain(value: Value): boolean {
  if (value.sort === "choice")
    return nodesOf(value.test).every(({ op }) => op !== "opaque") && isCertain(value.yes) && isCertain(value.no);
  return !(value.sort === "unknown" || ("loose" in value && value.loose) || ("isLoose" in value && value.isLoose));
}

/** `NOTHING` where it has no such key. */
export function memberOf(flow: Flow, end: End, key: string, cause: string): Value {
  switch (end.sort) {
    case "made": {
      const { members, items, base } = end;
      const own = members.get(key) ?? (/^\d+$/.test(key) ? items?.[Number(key)] : undefined) ?? NOTHING;
      return base ? orElse(own, () => memberOf(flow, base, key, cause)) : own;
    }
    case "stored": {
      const member = end.holder.member(key);
      if (!member) return unknown(cause);
      const value = readHolder(flow, member, end.snapshot);
      return end.holder.holds.has("plain values") ? perhaps(cause, unknown(cause), value) : value;
    }
    case "function":
      return end.member?.(key) ?? unknown(cause);
    case "unknown":
      return end;
    case "constant":
      return key === "length" && typeof end.value === "string" ? constant(end.value.length) : unknown(cause);
    case "open":
    case "text":
      if (key === "length") {
        end.slot?.expect("text");
        return pick(operation("==", end.expression, literal("")), constant(0), SOME_LENGTH);
      }
      // The world gives what the code expects, and the next round reads it as an object.
      if (end.sort === "text" || !(end.slot instanceof Holder) || end.slot.holdsObjects) return unknown(cause);
      end.slot.holds.add("objects");
      return throws("it is read in the next round");
    default:
      return unknown(cause);
  }
}

/** `{...object, ...source}`, made in `object`. */
export function spreadInto(flow: Flow, object: Made, source: Value, cause: string): void {
  const ends = endsOf(source);
  const bases = ends.flatMap((end) => (end.sort === "made" ? (end.base ?? []) : end.sort === "throws" ? [] : end));
  const [base] = bases.filter((end) => end.sort !== "boolean" && end.sort !== "number" && !isEmptyConstant(end));
  const keys = new Set(ends.flatMap((end) => (end.sort === "made" ? [...end.members.keys()] : [])));
  if (base) {
    // Which keys it has is not known, and so neither is what remains of those before.
    const isWhole = object.members.size === 0 && !object.base && ends.length === 1 && base.sort === "stored";
    object.base = isWhole ? base : unknown(base.sort === "unknown" ? base.cause : cause);
    object.members.clear();
  }
  for (const key of keys) {
    const given = mapEnds(source, (end) => (end.sort === "made" && end.members.get(key)) || NOTHING);
    object.members.set(
      key,
      orElse(given, () => object.members.get(key) ?? NOTHING),
    );
  }
  flow.spend(keys.size);
}

function isEmptyConstant(end: End): boolean {
  return isNothingThere(end) || (end.sort === "constant" && (typeof end.value !== "string" || end.value === ""));
}

/** `object[key] = value`, where a key that is not known is undefined. */
export function writeMember(flow: Flow, object: Value, key: string | undefined, value: Value, cause: string): void {
  flow.each(object, (end) => {
    if (end.sort === "stored" && !end.holder.isEventData) {
      // Earlier snapshots share the object, and at the start XState runs such code after all other actions.
      const why = "code changes the context in place. Use `assign`, and give it new values";
      for (const holder of end.holder.sharing()) {
        const member = key === undefined || holder.holds.has("lists") ? undefined : holder.member(key);
        for (const changed of member ? [member, ...member.below()] : holder.below()) changed.distrust ??= why;
      }
    }
    if (end.sort === "made" && key !== undefined && !end.isList && flow.looseBy === undefined)
      end.members.set(key, pick(flow.way, value, end.members.get(key) ?? NOTHING));
    else {
      if (end.sort === "made") expose(flow, end, cause);
      expose(flow, value, cause);
    }
    return NOTHING;
  });
}

/** Code that we cannot read gets hold of a value, and may change or call all that it leads to. */
export function expose(flow: Flow, value: Value, cause: string): void {
  flow.spend();
  for (const end of endsOf(value)) {
    if (end.sort === "function") end.expose?.(cause);
    if (end.sort === "made") {
      const inner = [...end.members.values(), ...(end.items ?? []), ...(end.base ? [end.base] : [])];
      Object.assign(end, { members: new Map(), items: undefined, base: unknown(cause) });
      for (const each of inner) expose(flow, each, cause);
    }
    if (end.sort !== "stored" || end.holder.isEventData || flow.isOfGuard) continue;
    const inside = [end.holder, ...end.holder.below()].flatMap((holder) => holder.sharing());
    for (const holder of new Set(inside.flatMap(({ members }) => [...members.values()]))) {
      flow.exposed.set(holder, cause);
      flow.add(...holder.assign(unknown(cause)));
    }
  }
}
