import { withoutIdleTimers } from "../system/cones/idle-timers.ts";
import type { InfluencedCone } from "../system/cones/influence.ts";
import type { Explorer } from "../system/search/explorer.ts";
import type { Space } from "../system/search/space.ts";
import { hasMachine, inWords, quotePart, type SystemPart } from "../system/system-part.ts";
import { timersOf } from "../system/timers.ts";
import { deadlock } from "./deadlock.ts";
import { endlessCascade } from "./endless-cascade.ts";
import { codeRaises, outOfRange } from "./failing-code.ts";
import { itemsDropped } from "./item-dropped.ts";
import { hasSeenAll, hasSeenAllStates, neverHappens, type Seen } from "./never-happens.ts";
import type { SystemFinding } from "./system-finding.ts";
import { timeStands } from "./time-stands.ts";

/** For a machine that has nothing to do with any other, so that a file with no rule is checked in a few seconds. */
const WORK_ALONE_A_CONFIGURATION = 10;
const MANY_VARIABLES = 50;
const WORK_A_VARIABLE = 10_000;

/** What exploring finds, other than the rules' verdicts. */
export function findByExploring(explorer: Explorer): SystemFinding[] {
  const { influence, system } = explorer;
  const groups = influence.groups();
  const grouped = new Set(groups.flat());
  const findings = [
    ...groups.flatMap((group) => findInGroup(explorer, group)),
    ...findInLoneMachines(
      explorer,
      system.parts.filter((part) => hasMachine(part) && !grouped.has(part) && mayGoWrongAlone(explorer, part)),
    ),
  ];
  // Cones overlap, and each sees what happens in the parts that they share.
  const distinct = new Map<string, SystemFinding>();
  for (const finding of findings) {
    const key = JSON.stringify([finding.part.order, finding.code, finding.name, finding.halfId]);
    if (!distinct.has(key)) distinct.set(key, finding);
  }
  return [...distinct.values()];
}

function findInGroup(explorer: Explorer, group: SystemPart[]): SystemFinding[] {
  const { influence } = explorer;
  const findings: SystemFinding[][] = [];
  const cones = influence.widestCones(group);
  const judged = new Set<SystemPart>();
  // The group can be stuck only if each of its cones can.
  let mayLockUp = true;
  for (const cone of cones) {
    const space = explorer.spaceOf(cone);
    space.finish();
    mayLockUp &&= space.isWhole && (cones.length === 1 || space.firstStuck(() => true) === true);
    findings.push(findInSpace(space), itemsDropped(space));
    for (const part of space.isWhole ? cone.machines.filter((each) => !judged.has(each)) : []) {
      judged.add(part);
      findings.push(neverHappens(explorer, part, space));
    }
  }
  if (mayLockUp || cones.length === 1) {
    const space = explorer.spaceOf(influence.coneOf(group));
    space.finish();
    const found = space.hasGaps ? undefined : deadlock(space);
    if (found) findings.push([found]);
    else if (mayLockUp && !space.isWhole) findings.push([incomplete(space, "A deadlock is not ruled out for")]);
  }
  return [...findings.flat(), ...findBreaches(explorer, group, cones)];
}

function findInSpace(space: Space, isEnough = false): SystemFinding[] {
  const gap =
    space.isWhole || isEnough || isOnlyBreached(space)
      ? []
      : [incomplete(space, "Nothing is claimed beyond what was seen of")];
  return [...endlessCascade(space), ...timeStands(space), ...codeRaises(space), ...outOfRange(space), ...gap];
}

/** The search has stopped only where a variable leaves its range, which has a finding of its own. */
function isOnlyBreached({ moves, observations, stop, stepper }: Space): boolean {
  return moves.hasStoppedAtBreach && observations.doubts.size === 0 && (stop ?? stepper.gap) === undefined;
}

/** A variable that no machine reads has a search of its own, so that many such do not multiply. */
function findBreaches(
  explorer: Explorer,
  parts: readonly SystemPart[],
  searched: readonly Space["cone"][],
): SystemFinding[] {
  const { influence } = explorer;
  const left = parts
    .flatMap((part) => influence.boundedSetBy(part))
    .filter((holder) => !searched.some((cone) => cone.holds(holder)));
  // Each search goes through all the code of its machine. Where many variables move in step, one search does for all.
  if (left.length >= MANY_VARIABLES) {
    const space = explorer.spaceOf(influence.coneOf(left), { work: WORK_A_VARIABLE * left.length });
    space.finish(() => space.observations.breaches.size > 0);
    if (space.isWhole && space.observations.breaches.size === 0) return [];
    explorer.forget();
  }
  return [...new Set(left)].flatMap((holder) => {
    const space = explorer.spaceOf(influence.coneOf([holder]));
    const isFound = (): boolean => space.observations.breaches.get(holder)?.witness.isReal ?? false;
    space.finish(isFound);
    const gap =
      space.isWhole || space.observations.breaches.size > 0
        ? []
        : [incomplete(space, "Nothing is claimed beyond what was seen of")];
    return [...outOfRange(space), ...gap];
  });
}

/** What its type's own checks cannot tell: how its data and its loops come out. */
function mayGoWrongAlone({ influence }: Explorer, part: SystemPart): boolean {
  return (
    part.named.size + timersOf(part).length > 0 ||
    influence.raising.has(part) ||
    influence.boundedSetBy(part).length > 0 ||
    mayLoop(part)
  );
}

function mayLoop(part: SystemPart): boolean {
  const { semantics, states, actions } = part.type;
  const goesOnByItself =
    semantics === "scxml" ||
    semantics === "xstate" ||
    semantics === "sysml" ||
    states.some(({ kind }) => kind) ||
    actions.some((action) => action.raises || action.do);
  return goesOnByItself && part.code.mayNotRest;
}

/** Parts that are alike are all sound if one is. Each that is not has findings and runs of its own. */
function findInLoneMachines(explorer: Explorer, parts: readonly SystemPart[]): SystemFinding[] {
  const sound = new Map<SystemPart["code"], Set<string>>();
  return parts.flatMap((part) => {
    const values = JSON.stringify(part.values ?? []);
    if (sound.get(part.code)?.has(values)) return [];
    const findings = findInLoneMachine(explorer, part);
    if (findings.length === 0) sound.set(part.code, (sound.get(part.code) ?? new Set()).add(values));
    return findings;
  });
}

function findInLoneMachine(explorer: Explorer, part: SystemPart): SystemFinding[] {
  const { influence, limits } = explorer;
  const cone = influence.coneOf([part]);
  const mustFinish =
    influence.raising.has(part) ||
    mayLoop(part) ||
    cone.timers.some(({ high }) => high === 0) ||
    influence.boundedSetBy(part).some(cone.holds);
  // A part with a rule is worth a whole search, which that rule has mostly done already.
  const work = part.type.rules ? undefined : WORK_ALONE_A_CONFIGURATION * limits.configurations;
  const seen = mustFinish ? [] : seenWithoutIdleTimers(explorer, part, cone, work);
  const space = explorer.spaceOf(cone, { work });
  for (const each of seen) space.observations.seenIn(part).add(each);
  const isEnough = (): boolean => !mustFinish && hasSeenAll(part, space);
  space.finish(isEnough);
  const findings = [
    ...findInSpace(space, !mustFinish && hasSeenAllStates(part, space)),
    ...(space.isWhole && !isEnough() ? neverHappens(explorer, part, space, true) : []),
  ];
  explorer.forget();
  return [...findings, ...findBreaches(explorer, [part], [cone])];
}

/** What lies behind a long delay is reached much sooner where no fast timer runs beside it. */
function seenWithoutIdleTimers(explorer: Explorer, part: SystemPart, cone: InfluencedCone, work?: number): Seen {
  const slim = withoutIdleTimers(explorer.influence, cone);
  if (slim.timers.length === cone.timers.length) return new Set();
  const { search, observations } = explorer.spaceOf(slim, { work });
  search.finish();
  return observations.seenIn(part);
}

function incomplete(space: Space, opening: string): SystemFinding {
  const { machines } = space.cone;
  const part = machines.at(-1) as SystemPart;
  const names = inWords(machines.map(quotePart));
  const message = `${opening} ${names}. ${space.caveats().join(" ")}`;
  return { code: "exploration-incomplete", severity: "warning", part, name: names, view: "state", message };
}
