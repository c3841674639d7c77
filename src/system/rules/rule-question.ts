import { findEvent } from "../../model/code/find-event.ts";
import { type Expression, joined } from "../../model/code/tree.ts";
import type { Written } from "../../model/code/written.ts";
import { required } from "../../model/collections.ts";
import { quote } from "../../model/diagnostic.ts";
import type { Rule } from "../../model/machine.ts";
import { coneOfQuestion } from "../cones/idle-timers.ts";
import { type Monitor, together } from "../running/monitor.ts";
import type { Asked } from "../search/condition-test.ts";
import type { Explorer, Wanted } from "../search/explorer.ts";
import { type FaultLimit, faultMonitor } from "../search/faults.ts";
import type { Decision } from "../search/find-goal.ts";
import type { Space } from "../search/space.ts";
import type { SystemPart } from "../system-part.ts";
import { Obligation, type Terms } from "./obligation.ts";

/** What the search for a breach of a rule has come to. */
export interface Breach extends Decision {
  /** What is wrong at the end of its run, and then any further sentences. */
  says?: string;
  isVacuous?: boolean;
}

/** An event of one part, as `given` names it. */
export interface PartEvent {
  part: SystemPart;
  event: string;
}

/** One part's rule, asked of the runs within a limit on faults. */
export class RuleQuestion {
  readonly explorer: Explorer;
  readonly part: SystemPart;
  readonly rule: Rule;
  readonly faults?: FaultLimit;

  constructor(explorer: Explorer, part: SystemPart, rule: Rule, faults?: FaultLimit) {
    this.explorer = explorer;
    this.part = part;
    this.rule = rule;
    this.faults = faults;
  }

  /** Of the condition that stands under the key of the rule's kind. */
  get asked(): Asked {
    const { part, rule } = this;
    return {
      part,
      condition: this.bound(rule.condition),
      subject: `The rule ${quote(rule.name)}`,
      at: rule.condition.at,
    };
  }

  get given(): PartEvent[] {
    return this.rule.given.flatMap((text) => {
      const found = findEvent(this.part, text);
      return typeof found === "string" ? [] : { part: this.part.below(found.part), event: found.event };
    });
  }

  bound(written: Written<Expression>): Expression {
    return required(this.part.code.bound.conditions, written);
  }

  /** A space in which an obligation watches from the rule's trigger on, and a mark tells when each of `given` fires. */
  watch(
    terms: Omit<Terms, "origin" | "trigger">,
    { given = [], ...wanted }: Pick<Wanted, "time" | "work"> & { given?: readonly PartEvent[] } = {},
  ): { space: Space; obligation: Obligation } {
    const { explorer, part, rule } = this;
    const { influence } = explorer;
    const { subject, at } = this.asked;
    const trigger = this.bound(rule.trigger ?? rule.condition);
    const obligation = new Obligation({ ...terms, trigger, origin: { part, subject, at } });
    const condition = joined("or", [trigger, terms.release ?? [], terms.forbidden ?? []].flat());
    const cone = coneOfQuestion(
      influence,
      { part, condition },
      given.map((each) => each.part),
    );
    const monitor = together(obligation, markMonitor(given), faultMonitor(cone, this.faults));
    return { space: explorer.spaceOf(cone, { ...wanted, question: { part, condition }, monitor }), obligation };
  }
}

/** A mark for each event, and one more that each step sets. So a step that refuses an input shows too, though it changes nothing. */
function markMonitor(events: readonly PartEvent[]): Monitor | undefined {
  if (events.length === 0) return undefined;
  const marks = [...events.keys(), events.length];
  return {
    bits: marks.map(() => 1),
    marks,
    attach: ({ slots }, first) => ({
      look: () => slots.write(first + events.length, 1),
      onEvent(part, event) {
        const place = events.findIndex((each) => each.part === part && each.event === event);
        return place < 0 ? undefined : () => slots.write(first + place, 1);
      },
    }),
  };
}
