import { required } from "../../../model/collections.ts";
import type { FlowNode } from "../../../model/flow-graph.ts";
import { type ChartTransition, NO_EVENT } from "../../../statechart/chart.ts";
import { lose } from "./declarations.ts";
import { addStatement, type Element, newElement, newPerformance, type Word } from "./element.ts";
import { spellName } from "./spell-text.ts";
import { fieldOf } from "./write-data.ts";
import type { Surroundings } from "./write-expression.ts";
import type { WrittenMachine } from "./written-machine.ts";

/** What a transition calls the item that it accepts, where it reads that item's data. */
export const PAYLOAD = "received";

/** The data that a transition on this event has at hand. */
export function dataOf({ definition }: WrittenMachine, event: string): Surroundings {
  if (event === NO_EVENT) return {};
  return { field: ({ name, kind }) => [PAYLOAD, `.${spellName(fieldOf(definition.package, event, name, kind).name)}`] };
}

export function readsPayload(words: readonly Word[]): boolean {
  const isInside = ({ words: own, body }: Element): boolean => readsPayload(own) || body.some(isInside);
  return words.some(
    (word) => word === PAYLOAD || (typeof word === "object" && "inline" in word && isInside(word.inline)),
  );
}

/** An action in `scope` that performs these in order, and hands them the data of `event`. It is `into`, if that is given. */
export function performAll(
  written: WrittenMachine,
  scope: Element,
  keyword: string,
  actions: readonly FlowNode[],
  into?: Element,
  event = NO_EVENT,
): Element {
  const { definition, actionOf } = written;
  function perform(parent: Element, word: string, node: FlowNode): Element {
    const performance = newPerformance(parent, word, actionOf(node));
    for (const { field, element } of required(definition.parameters, node)) {
      const value = dataOf(written, event).field?.(field);
      if (value) addStatement(performance, `in :>> ${spellName(element.name)} = `, ...value);
      else lose(definition, "event-data", node.name);
    }
    return performance;
  }
  const [only, second] = actions;
  // OpenSysML, which can run statements, does not read the short form in a transition.
  const mayBeShort = keyword !== "do" || !only?.action?.do;
  if (only && !second && !into && mayBeShort) return perform(scope, keyword, only);
  const all = into ?? newElement(scope, "action", [`${keyword} action`]);
  for (const [index, node] of actions.entries())
    all.body.push(perform(all, index > 0 ? "then perform" : "perform", node));
  return all;
}

/** `if GUARD do EFFECT then `, with only those that there are. */
export function guardAndEffect(
  written: WrittenMachine,
  statement: Element,
  condition: Word[],
  { effects }: ChartTransition,
  event = NO_EVENT,
): Word[] {
  return [
    ...(condition.length > 0 ? ["if ", ...condition, " "] : []),
    ...(effects.length > 0 ? [{ inline: performAll(written, statement, "do", effects, undefined, event) }, " "] : []),
    "then ",
  ];
}
