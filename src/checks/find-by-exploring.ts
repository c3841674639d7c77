import { Explorer } from "../system/search/explorer.ts";
import type { ExploreLimits } from "../system/search/limits.ts";
import type { Space } from "../system/search/space.ts";
import type { System } from "../system/system.ts";
import { inWords, quotePart, type SystemPart } from "../system/system-part.ts";
import { deadlock } from "./deadlock.ts";
import { endlessCascade } from "./endless-cascade.ts";
import { itemsDropped } from "./item-dropped.ts";
import { neverHappens } from "./never-happens.ts";
import { ruleBroken } from "./rule-broken.ts";
import type { SystemFinding } from "./system-finding.ts";

/** What exploring finds. A machine that has nothing to do with any other is left out, unless a rule names it. */
export function findByExploring(system: System, limits: ExploreLimits): SystemFinding[] {
  const explorer = new Explorer(system, limits);
  const explored = explorer.influence.groups().flatMap((group) => findInGroup(explorer, group));
  const broken = system.parts.flatMap(
    (part) => part.type.rules?.flatMap((rule) => ruleBroken(explorer, part, rule) ?? []) ?? [],
  );
  // Cones overlap, and each sees what happens in the parts that they share.
  const distinct = new Map<string, SystemFinding>();
  for (const finding of [...broken, ...explored]) {
    const key = JSON.stringify([finding.part.order, finding.code, finding.name, finding.halfId]);
    if (!distinct.has(key)) distinct.set(key, finding);
  }
  return [...distinct.values()];
}

function findInGroup(explorer: Explorer, group: SystemPart[]): SystemFinding[] {
  const findings: SystemFinding[][] = [];
  const cones = explorer.influence.widestCones(group);
  const judged = new Set<SystemPart>();
  // The group can be stuck only if each of its cones can.
  let mayLockUp = true;
  for (const cone of cones) {
    const space = explorer.spaceOf(cone);
    space.finish();
    const isWhole = space.caveats.length === 0;
    mayLockUp &&= isWhole && space.stuck.length > 0;
    findings.push([endlessCascade(space) ?? []].flat(), itemsDropped(space));
    if (!isWhole) findings.push([incomplete(space, "Nothing is claimed beyond what was seen of")]);
    for (const part of isWhole ? cone.filter((each) => !judged.has(each)) : []) {
      judged.add(part);
      findings.push([...neverHappens(explorer, part, space.observations.seenIn(part))]);
    }
  }
  if (mayLockUp || cones.length === 1) {
    const space = explorer.spaceOf(group);
    space.finish();
    const found = space.doubts.length === 0 ? deadlock(space, explorer.system) : undefined;
    if (found) findings.push([found]);
    else if (mayLockUp && space.stop) findings.push([incomplete(space, "A deadlock is not ruled out for")]);
  }
  return findings.flat();
}

function incomplete({ parts, caveats }: Space, opening: string): SystemFinding {
  const part = parts.at(-1) as SystemPart;
  const names = inWords(parts.map(quotePart));
  const message = `${opening} ${names}. ${caveats.join(" ")}`;
  return { code: "exploration-incomplete", severity: "warning", part, name: names, view: "state", message };
}
