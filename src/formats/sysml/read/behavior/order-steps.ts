import { closure, groupBy } from "../../../../model/collections.ts";
import type { Instance } from "../instance.ts";
import type { Model } from "../model.ts";
import { is } from "../syntax/element.ts";
import { type End, isStep, type Link, linksOf, stepsOf } from "./steps.ts";

/** A flow between two steps, and the feature that it comes `from`. */
export interface StepFlow extends Link {
  source: Instance;
  target: Instance;
  from: Instance;
}

export function flowsOf({ instances }: Model, owner: Instance): StepFlow[] {
  return instances
    .children(owner, ({ kind }) => kind === "flow")
    .flatMap((instance): StepFlow | [] => {
      const { details, owner: scope = instance.element } = instance.element;
      const [from, to] = (details.ends ?? []).map(
        ({ reference: syntax }) =>
          instances.locate({ syntax, scope, instance: owner }, { isOptional: true }, () => true)?.[0],
      );
      const [source, target] = [from, to].map((end) => (end && isStep(end.element) ? end : end?.owner));
      const isBetween = from && source && target && source !== target && source !== owner && target !== owner;
      return isBetween ? { instance, source, target, from } : [];
    });
}

/**
 * An action's steps and successions. A flow also says that its target needs its source, so it orders them where no
 * succession does.
 */
export function orderSteps(model: Model, action: Instance): { steps: Instance[]; links: Link[] } {
  const steps = stepsOf(model, action);
  const links = linksOf(model, action);
  const flows = flowsOf(model, action).filter(
    ({ source, target }) => source.owner === action && target.owner === action,
  );
  if (flows.length === 0) return { steps, links };
  if (links.length === 0) return { steps: sourcesFirst(steps, flows), links };

  const entered = new Set(links.map(({ target }) => target));
  const leaving = groupBy(links, ({ source }): End => source ?? "start");
  const after = (end: End): Set<End> => closure([end], (each) => leaving.get(each)?.map(({ target }) => target) ?? []);
  const places = new Map(sourcesFirst(steps, [...links, ...flows]).map((step, index) => [step, index]));
  const placeOf = (step: Instance): number => places.get(step) ?? 0;
  // A step that comes after its last source comes after the earlier ones too.
  for (const flow of flows.toSorted(
    (a, b) => placeOf(a.target) - placeOf(b.target) || placeOf(b.source) - placeOf(a.source),
  )) {
    const { instance, source, target } = flow;
    if (entered.has(target) && !is(instance.element, "succession")) continue;
    if (after(source).has(target) || after(target).has(source)) continue;
    links.push(flow);
    leaving.set(source, [...(leaving.get(source) ?? []), flow]);
  }
  return { steps, links };
}

/** The steps as they are written, except that each comes after those that lead to it. */
function sourcesFirst(steps: readonly Instance[], links: readonly Link[]): Instance[] {
  const entering = groupBy(links, ({ target }) => target);
  const unseen = new Set<End | undefined>(steps);
  const ordered = new Set<Instance>();
  const pending = steps.toReversed();
  for (let step = pending.pop(); step; step = pending.pop()) {
    const sources = unseen.delete(step) ? (entering.get(step) ?? []).map(({ source }) => source) : [];
    const waitsFor = sources.filter((source): source is Instance => unseen.has(source));
    if (waitsFor.length > 0) pending.push(step, ...waitsFor.reverse());
    else ordered.add(step);
  }
  return [...ordered];
}
