import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Rule } from "../../model/machine.ts";
import type { Monitor, Watch } from "../running/monitor.ts";
import type { Played } from "../running/played.ts";
import { Player } from "../running/player.ts";
import { readRun } from "../running/read-run.ts";
import type { Run } from "../running/run.ts";
import { faultsIn } from "../search/faults.ts";
import type { System } from "../system.ts";
import type { SystemPart } from "../system-part.ts";
import { deadlineOf, isBrokenAt, isOpenAt, Obligation, saysForbidden, saysMissed } from "./obligation.ts";

/** A rule that one given run breaks. */
export interface BrokenRule {
  part: SystemPart;
  rule: Rule;
  /** The first step that breaks it, counted from 1. The start has 0. */
  step: number;
  message: string;
  /** When its trigger has held, and when its deadline was. Both are in microseconds. */
  window?: { from: number; to?: number };
}

interface Watched {
  part: SystemPart;
  rule: Rule;
  within?: number;
  obligation: Obligation;
  firstSlot: number;
  watch?: Watch;
  /** When the obligation that is open was opened. */
  since?: number;
}

/**
 * Plays a user's run under the monitors that a search uses, and lists the rules in the order in which they break. Only
 * `never` and a deadline can be broken by a run that ends. Nothing is said of a rule once it has read an unknown value,
 * or once the run has more faults than it tolerates.
 */
export function rulesBrokenBy(system: System, run: Run): BrokenRule[] {
  const watched = new Set(system.parts.flatMap((part) => (part.type.rules ? watchedIn(part) : [])));
  if (watched.size === 0) return [];
  const broken: BrokenRule[] = [];
  let step = 0;
  let faults = 0;

  function report(each: Watched, says: string): void {
    const { part, rule, since = 0, within } = each;
    const number = step + Number(Boolean(run.steps[0]?.start));
    const message = `${step > 0 ? `Step ${number}` : "The start"} breaks the rule ${quote(rule.name)}: ${says}`;
    const window = rule.trigger && { from: since, to: within === undefined ? undefined : since + within };
    broken.push({ part, rule, step, message, window });
    watched.delete(each);
  }

  function look(stage: Played, { runner: { slots } }: Player): void {
    const { time = 0 } = stage;
    faults += faultsIn([stage]).length;
    for (const each of watched) {
      const { rule, within, obligation, watch, since, firstSlot } = each;
      // The deadline has passed before this stage, whatever the stage does.
      if (since !== undefined && within !== undefined && time > since + within)
        report(each, saysMissed(rule, since, within));
      else if (faults > (rule.tolerates ?? faults)) watched.delete(each);
      else {
        watch?.look?.();
        each.since = isOpenAt(slots, firstSlot) ? (since ?? time) : undefined;
        if (obligation.isDoubted) watched.delete(each);
        else if (isBrokenAt(slots, firstSlot)) report(each, saysForbidden(rule));
      }
    }
  }

  const { atStart, from, steps } = readRun(system, run);
  const player = new Player(system, look, slotsFor([...watched]));
  player.start(atStart, from);
  for (const each of steps) {
    if (watched.size === 0) break;
    step++;
    // What a step sets holds before its input comes, and from the start of its wait.
    if (each.given.set.size > 0) player.take({ given: each.given });
    player.take(each);
  }
  return broken;
}

function watchedIn(part: SystemPart): Watched[] {
  return part.machine.rules.flatMap((rule) => {
    const { kind, name, trigger, condition, until } = rule;
    const within = deadlineOf(part, rule);
    if (kind !== "never" && within === undefined) return [];
    const { conditions } = part.code.bound;
    const asked = required(conditions, condition);
    const obligation = new Obligation({
      origin: { part, subject: `The rule ${quote(name)}`, at: condition.at },
      trigger: trigger ? required(conditions, trigger) : asked,
      ...(kind === "never" ? { forbidden: asked, release: until && required(conditions, until) } : { release: asked }),
    });
    return { part, rule, within, obligation, firstSlot: 0 };
  });
}

/** Gives each obligation its slots. They are looked at between the steps, where the time is known. */
function slotsFor(watched: readonly Watched[]): Monitor {
  return {
    bits: watched.flatMap(({ obligation }) => obligation.bits),
    attach(frame, first) {
      let slot = first;
      for (const each of watched) {
        each.firstSlot = slot;
        each.watch = each.obligation.attach(frame, slot);
        slot += each.obligation.bits.length;
      }
      return {};
    },
  };
}
