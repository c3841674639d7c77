import { dequal } from "dequal";
import { closure, groupBy } from "../model/collections.ts";
import { SECOND } from "../model/time.ts";
import type { Provenance, RunViewHead, TimelineLane, TimelineViewData } from "../records/views.ts";
import type { Played } from "./running/played.ts";
import type { Onlooker } from "./running/player.ts";
import { valuesNow } from "./running/simulate.ts";
import { eventOf, runViewHead } from "./sequence-view.ts";
import { isTimed, type Teller } from "./stories.ts";
import { type Beat, beatsOf } from "./story-beats.ts";
import { type Holder, hasMachine, innermostNames, keyOf, pathUnder, type SystemPart } from "./system-part.ts";

/** What has a lane. */
type Subject = SystemPart | Holder;
type Content = Omit<TimelineLane["spans"][number], "moment">;
type Change = [Subject, Content];

/** Of more machines than this, only those that take part in the run get a lane. */
const MOST_IDLE_LANES = 12;

/** Notes, for each step and each firing, the machines and variables that it leaves changed. */
function changeRecorder(changes: Map<Played, Change[]>): Onlooker {
  const known = new Map<Subject, Content>();
  let computed: Required<Holder>[] | undefined;
  return (stage, player) => {
    const { parts } = player.system;
    const { slots } = player.runner;
    computed ??= parts.flatMap(({ variables }) => [...variables.values()].filter((each) => each.variable.computed));
    const moved = [...stage.happened, ...(stage.given?.set.keys() ?? [])].flatMap(({ part }) => part ?? []);
    for (const { changes } of stage.happened) for (const { part } of changes.keys()) moved.push(part);
    // Code changes no state but those of its own part and of the parts below it.
    const touched = known.size === 0 ? parts : [...closure(moved, ({ children }) => [...children.values()])];
    const holders = [...touched.flatMap(({ variables }) => [...variables.values()]), ...computed];
    const { values = {} } = valuesNow(holders, player);
    const now = [
      ...touched.flatMap((part): Change[] => {
        const member = slots.memberOf(part);
        return member ? [[part, { states: innermostNames(slots.configurationOf(member).active) }]] : [];
      }),
      ...holders.map(
        (each): Change => [each, Object.hasOwn(values, keyOf(each)) ? { value: values[keyOf(each)] } : {}],
      ),
    ];
    const changed = now.filter(([subject, content]) => !dequal(known.get(subject), content));
    for (const [subject, content] of changed) known.set(subject, content);
    if (changed.length > 0) changes.set(stage, changed);
  };
}

/** A lane for each machine, and below it one for each of its part's variables that changes. */
export function shapeTimelineView(owner: RunViewHead["part"], provenance: Provenance, tell: Teller): TimelineViewData {
  const changes = new Map<Played, Change[]>();
  const story = tell(changeRecorder(changes));
  const { system, failure, top = "" } = story;
  const hasTimes = isTimed(story);
  const moments: TimelineViewData["moments"] = [];
  const marks: TimelineViewData["marks"] = [];
  const lanes = new Map<Subject, Pick<TimelineLane, "spans" | "events">>();
  /** How the firings that were left out have left their lanes. */
  let resumed: Change[] = [];
  let now = -1;

  function laneOf(subject: Subject): Pick<TimelineLane, "spans" | "events"> {
    const lane = lanes.get(subject) ?? { spans: [], events: [] };
    lanes.set(subject, lane);
    return lane;
  }
  function addMoment({ step, time }: Beat, changed: readonly Change[] = []): number {
    const moment = moments.push({ step, ...(hasTimes && { time: time / SECOND }) }) - 1;
    for (const [subject, content] of new Map([...resumed, ...changed]))
      laneOf(subject).spans.push({ moment, ...content });
    resumed = [];
    now = time;
    return moment;
  }
  const isNew = ([subject, content]: Change): boolean => {
    const last = lanes.get(subject)?.spans.at(-1);
    return !dequal(last, { moment: last?.moment, ...content });
  };

  for (const beat of beatsOf(story)) {
    if (beat.kind === "stage") {
      const { stage, set = [] } = beat;
      const settings = Array.from(set, ([holder, value]): Change => [holder, { value }]);
      const changed = [...settings, ...(changes.get(stage) ?? [])].filter(isNew);
      if (changed.length + stage.happened.length === 0) continue;
      const moment = addMoment(beat, changed);
      for (const happening of stage.happened)
        if (happening.part) laneOf(happening.part).events.push({ moment, ...eventOf(happening, stage) });
      continue;
    }
    const { kind, text, time, skipped } = beat;
    if (skipped) {
      const all = skipped.flatMap((firing) => changes.get(firing) ?? []);
      const counts = Array.from(groupBy(all, ([subject]) => subject));
      addMoment(
        beat,
        counts.map(([subject, { length }]) => [subject, { changes: length }]),
      );
      resumed = [...new Map(all)];
    } else if (time > now || kind === "deadline") addMoment(beat);
    marks.push({ kind, text, moment: moments.length - 1 });
  }

  const isCrowded = system.parts.filter(hasMachine).length > MOST_IDLE_LANES;
  const shown = system.parts.flatMap((part): TimelineLane[] => {
    const own = laneOf(part);
    const isShown = own.spans.length > 0 && (!isCrowded || own.spans.length + own.events.length > 1);
    const name = pathUnder(top, part.path) || part.name;
    const variables = [...part.variables.values()].filter((holder) => laneOf(holder).spans.length > 1);
    return [
      ...(isShown ? [{ kind: "part" as const, name, part_id: part.id, ...own }] : []),
      ...variables.map((holder) => ({
        kind: "variable" as const,
        name: pathUnder(top, keyOf(holder)),
        part_id: part.id,
        ...(holder.variable.unit && { unit: holder.variable.unit }),
        ...laneOf(holder),
      })),
    ];
  });
  return {
    ...runViewHead(owner, provenance, story),
    moments,
    lanes: shown,
    marks,
    ...(failure && { failure: { message: failure.message } }),
  };
}
