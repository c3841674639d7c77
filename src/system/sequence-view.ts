import { idPrefix, idSuffix } from "../model/ids.ts";
import type { Value } from "../model/values.ts";
import type { Provenance, SequenceMessage, SequenceViewData } from "../records/views.ts";
import type { Given } from "./running/given-world.ts";
import type { Happening } from "./running/happening.ts";
import { byKey, carriedData, changedValues, effectsOf } from "./running/shown-values.ts";
import type { Story } from "./stories.ts";
import { innermostNames, pathUnder, type SystemPart } from "./system-part.ts";

/** Its lifelines are the parts that take part, in the order in which they first do. */
export function shapeSequenceView(
  owner: { id: string; name: string },
  provenance: Provenance,
  { name, played, verdict, failure, top = "" }: Story,
): SequenceViewData {
  const lifelines = new Map<string, SequenceViewData["lifelines"][number]>();
  function lifelineOf(part?: SystemPart, first: Happening["from"] = []): string | null {
    if (!part) return null;
    const { id, name: partName, path } = part;
    const lifeline = lifelines.get(id) ?? { id, name: partName, path: pathUnder(top, path), initial: [] };
    if (lifeline.initial.length === 0) lifeline.initial = innermostNames(first);
    lifelines.set(id, lifeline);
    return id;
  }

  const underTop = (values: Record<string, Value>): Record<string, Value> =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [pathUnder(top, key), value]));
  const prefix = idPrefix(owner.id);
  const messages = new Map<Happening | Given, SequenceMessage>();
  // A message has nothing but its place to tell it from others of its name.
  const nextId = (): string => prefix + idSuffix("message", messages.size);
  for (const [step, taken] of played.entries()) {
    const { given, happened } = taken;
    const [holder] = given?.set.keys() ?? [];
    const set = holder && { set: underTop(byKey(given?.set ?? [])) };
    // A step that only sets, and moves nothing, is a message without a name.
    if (given && holder && happened.length === 0) {
      const ends = { source: null, target: lifelineOf(holder.part) };
      const still = { outcome: "fired" as const, from: [], to: [], effect: "" };
      messages.set(given, { id: nextId(), step, ...ends, name: "", kind: "input", ...still, ...set });
    }
    const last = taken.incidents.at(-1);
    const raising =
      taken.ending === "raised" && last?.kind === "raise" && happened.findLast(({ part }) => part === last.cause.part);
    for (const happening of happened) {
      const { values } = taken.ending === "done" ? changedValues(happening) : {};
      const { part, event, arrival, outcome, from, to } = happening;
      messages.set(happening, {
        id: nextId(),
        step,
        source: lifelineOf(arrival?.source),
        target: lifelineOf(part, from),
        name: event,
        kind: arrival ? "item" : "input",
        outcome: happening === raising || happening.hasFailed ? "raised" : outcome,
        from: innermostNames(from),
        to: innermostNames(to),
        effect: effectsOf(happening).join(", "),
        ...carriedData(happening, taken),
        ...(happening === happened[0] && set),
        ...(values && { values: underTop(values) }),
      });
    }
  }
  const listed = [...messages.values()];
  const place = failure && {
    message: failure.message,
    lifeline: lifelineOf(failure.part),
    after: ((failure.at && messages.get(failure.at)) ?? listed.at(-1))?.id ?? null,
  };
  return {
    part: { id: owner.id, name: owner.name },
    model: provenance.model,
    revision: provenance.revision,
    name,
    lifelines: [...lifelines.values()],
    messages: listed,
    verdict,
    ...(place && { failure: place }),
  };
}
