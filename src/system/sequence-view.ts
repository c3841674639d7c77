import { idPrefix, idSuffix } from "../model/ids.ts";
import { namedEvent } from "../model/machine.ts";
import { SECOND } from "../model/time.ts";
import type { Value } from "../model/values.ts";
import type { Provenance, RunEvent, RunViewHead, SequenceMessage, SequenceViewData } from "../records/views.ts";
import { NO_EVENT } from "../statechart/chart.ts";
import type { Given } from "./running/given-world.ts";
import type { Happening } from "./running/happening.ts";
import type { Played } from "./running/played.ts";
import { byKey, carriedData, changedValues, effectsOf } from "./running/shown-values.ts";
import { isTimed, type Story, type Teller } from "./stories.ts";
import { beatsOf } from "./story-beats.ts";
import { innermostNames, pathUnder, type SystemPart } from "./system-part.ts";
import { describeTimer } from "./timers.ts";

/** What the sequence view and the timeline both say of their run. */
export function runViewHead(owner: RunViewHead["part"], { model, revision }: Provenance, story: Story): RunViewHead {
  const { name, verdict, loopFrom, window } = story;
  const from = (window?.opening.time ?? 0) / SECOND;
  return {
    part: { id: owner.id, name: owner.name },
    model,
    revision,
    name,
    verdict,
    ...(loopFrom !== undefined && { loop_step: loopFrom }),
    ...(window && { window: { from, ...(window.deadline && { to: window.deadline.time / SECOND }) } }),
  };
}

export function eventOf(happening: Happening, stage: Played): RunEvent {
  const { part, event, arrival, outcome, hasFailed } = happening;
  const last = stage.incidents.at(-1);
  const isRaising =
    stage.ending === "raised" &&
    last?.kind === "raise" &&
    happening === stage.happened.findLast((each) => each.part === last.cause.part);
  const timer = happening === stage.happened[0] && stage.input?.timer;
  const taken = event === NO_EVENT ? happening.transitions[0]?.written : undefined;
  return {
    name: event,
    kind: arrival ? "item" : "input",
    outcome: isRaising || hasFailed ? "raised" : outcome,
    ...carriedData(happening, stage),
    ...(timer && { timer: describeTimer(timer) }),
    ...(taken?.definition.watches && { when: taken.guard }),
    ...(part?.machine.events.get(namedEvent(part.machine, event))?.fault && { fault: true }),
  };
}

/** Its lifelines are the parts that take part, in the order in which they first do. */
export function shapeSequenceView(owner: RunViewHead["part"], provenance: Provenance, tell: Teller): SequenceViewData {
  const story = tell();
  const { failure, top = "" } = story;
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
  const messages = new Map<Happening | Given["set"], SequenceMessage>();
  const marks: NonNullable<SequenceViewData["marks"]> = [];
  // A message has nothing but its place to tell it from others of its name.
  const idAt = (place: number): string => prefix + idSuffix("message", place);
  const lastId = (): string | null => (messages.size > 0 ? idAt(messages.size - 1) : null);
  const hasTimes = isTimed(story);
  for (const beat of beatsOf(story)) {
    const when = { step: beat.step, ...(hasTimes && { time: beat.time / SECOND }) };
    if (beat.kind !== "stage") {
      marks.push({ kind: beat.kind, text: beat.text, ...when, after: lastId() });
      continue;
    }
    const { stage } = beat;
    const [holder] = beat.set?.keys() ?? [];
    const set = beat.set && { set: underTop(byKey(beat.set)) };
    // A step that only sets, and moves nothing, is a message without a name.
    if (beat.set && stage.happened.length === 0) {
      const ends = { source: null, target: lifelineOf(holder?.part) };
      const still = { outcome: "fired" as const, from: [], to: [], effect: "" };
      messages.set(beat.set, { id: idAt(messages.size), ...when, ...ends, name: "", kind: "input", ...still, ...set });
    }
    const causes: Happening[] = [];
    for (const happening of stage.happened) {
      while ((causes.at(-1)?.depth ?? -1) >= happening.depth) causes.pop();
      const waker = happening.event === NO_EVENT ? causes.at(-1)?.part : undefined;
      causes.push(happening);
      const { values } = stage.ending === "done" ? changedValues(happening) : {};
      const { part, arrival, from, to } = happening;
      messages.set(happening, {
        id: idAt(messages.size),
        ...when,
        source: lifelineOf(arrival?.source ?? waker),
        target: lifelineOf(part, from),
        ...eventOf(happening, stage),
        from: innermostNames(from),
        to: innermostNames(to),
        effect: effectsOf(happening).join(", "),
        ...(happening === stage.happened[0] && set),
        ...(values && { values: underTop(values) }),
      });
    }
  }
  const place = failure && {
    message: failure.message,
    lifeline: lifelineOf(failure.part),
    after: (failure.at && messages.get(failure.at)?.id) ?? lastId(),
  };
  return {
    ...runViewHead(owner, provenance, story),
    lifelines: [...lifelines.values()],
    messages: [...messages.values()],
    ...(marks.length > 0 && { marks }),
    ...(place && { failure: place }),
  };
}
