import { idPrefix, idSuffix } from "../model/ids.ts";
import type { Value } from "../model/values.ts";
import type { Provenance, SequenceMessage, SequenceViewData } from "../records/views.ts";
import type { Happening } from "./running/frame.ts";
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
  /** What steps have set since the last message. */
  let set: Record<string, Value> = {};
  const prefix = idPrefix(owner.id);
  const messages = new Map<Happening, SequenceMessage>();
  for (const [step, taken] of played.entries()) {
    set = { ...set, ...byKey(taken.given?.set ?? []) };
    for (const happening of taken.happened) {
      const { values } = taken.ending === "done" ? changedValues(happening) : {};

      const { part, event, arrival, outcome, from, to } = happening;
      messages.set(happening, {
        // A message has nothing but its place to tell it from others of its name.
        id: prefix + idSuffix("message", messages.size),
        step,
        source: lifelineOf(arrival?.source),
        target: lifelineOf(part, from),
        name: event,
        kind: arrival ? "item" : "input",
        outcome,
        from: innermostNames(from),
        to: innermostNames(to),
        effect: effectsOf(happening).join(", "),
        ...carriedData(happening, taken),
        ...(Object.keys(set).length > 0 && { set: underTop(set) }),
        ...(values && { values: underTop(values) }),
      });
      set = {};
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
