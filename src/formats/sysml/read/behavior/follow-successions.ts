import { printExpression } from "../../../../model/code/print.ts";
import { type Expression, expressionsOf, nodesOf, type Statement, statementsIn } from "../../../../model/code/tree.ts";
import { closure, groupBy } from "../../../../model/collections.ts";
import { type Instance, type Written, writtenIn } from "../instance.ts";
import type { Model } from "../model.ts";
import type { Kind, Place } from "../syntax/element.ts";
import { orderSteps } from "./order-steps.ts";
import type { End, Link } from "./steps.ts";

/** An action whose steps cannot be told as statements. */
export class Untold extends Error {
  readonly place: Place;

  constructor(place: Place, why: string) {
    super(why);
    this.place = place;
  }
}

/** Gives the statements of one step, and the condition of one guard. */
interface Pieces {
  step(step: Instance): Statement[];
  condition(written: Written): Expression;
}

/** How far one way through an action has come. */
interface Progress {
  pending: End[];
  arrivals: Map<End, number>;
  done: Set<End>;
}

/** The variables that statements set, and those that they set or read. */
interface Access {
  writes: string[];
  uses: string[];
}

function accessOf(statements: readonly Statement[]): Access {
  const all = statementsIn(statements);
  const writes = all.flatMap((each) => (each.op === "assign" ? printExpression(each.target) : []));
  const reads = all
    .flatMap(expressionsOf)
    .flatMap(nodesOf)
    .filter(({ op }) => op === "name");
  return { writes, uses: [...writes, ...reads.map(printExpression)] };
}

const isGuarded = ({ instance }: Link): boolean => instance.element.details.condition !== undefined;
const kindOf = (end: End): Kind | undefined => (typeof end === "string" ? undefined : end.element.kind);

/** An action's steps as statements. Those that nothing orders are taken as they are written, and so are a fork's branches. */
export function followSuccessions(model: Model, action: Instance, pieces: Pieces): Statement[] {
  const { steps, links } = orderSteps(model, action);
  const leaving = groupBy(links, ({ source }): End => source ?? "start");
  const entering = groupBy(links, ({ target }) => target);
  const hasBranches = links.some(isGuarded);

  const hasFork = [...leaving.values()].some((ways) => ways.length > 1 && !ways.some(isGuarded));
  const accesses = new Map<End, Access>();
  const after = (end: End): Set<End> => closure([end], (each) => leaving.get(each)?.map(({ target }) => target) ?? []);

  function refuseRace(step: Instance, statements: readonly Statement[]): void {
    const own = accessOf(statements);
    const meets = (one: Access, other: Access): boolean => one.writes.some((name) => other.uses.includes(name));
    for (const [other, theirs] of accesses)
      if ((meets(own, theirs) || meets(theirs, own)) && !after(other).has(step) && !after(step).has(other))
        throw new Untold(step.element, "steps that run side by side use one attribute, so their order matters");
    accesses.set(step, own);
  }

  function arrive({ target }: Link, { pending, arrivals }: Progress): void {
    const count = (arrivals.get(target) ?? 0) + 1;
    arrivals.set(target, count);
    // Engineers lead the branches of a decision to one action, and mean a merge.
    const waits = kindOf(target) === "join" || (!hasBranches && kindOf(target) !== "merge");
    if (!waits || count === entering.get(target)?.length) pending.unshift(target);
  }

  function goOn(progress: Progress): Statement[] {
    const { pending, done } = progress;
    const statements: Statement[] = [];
    for (let end = pending.shift(); end; end = pending.shift()) {
      if (typeof end !== "string") {
        if (done.has(end)) throw new Untold(end.element, "its successions have a loop");
        if (end.owner !== action) throw new Untold(end.element, "a succession leads out of it");
        const own = pieces.step(end);
        statements.push(...own);
        if (hasFork) refuseRace(end, own);
      }
      done.add(end);
      const ways = leaving.get(end) ?? [];
      if (ways.some(isGuarded) || (kindOf(end) === "decide" && ways.length > 1))
        return [
          ...statements,
          ...branch([...ways.filter(isGuarded), ...ways.filter((way) => !isGuarded(way))], progress),
        ];
      for (const way of ways.toReversed()) arrive(way, progress);
    }
    return statements;
  }

  function branch([way, ...others]: readonly Link[], before: Progress): Statement[] {
    const progress = { pending: [...before.pending], arrivals: new Map(before.arrivals), done: new Set(before.done) };
    const syntax = way?.instance.element.details.condition;
    if (way && !syntax && others.length > 0) throw new Untold(way.instance.element, "no guard says which way it goes");
    if (way) arrive(way, progress);
    const then = goOn(progress);
    if (!way || !syntax) return then;
    return [
      {
        op: "if",
        condition: pieces.condition(writtenIn(way.instance, syntax)),
        then,
        otherwise: branch(others, before),
      },
    ];
  }

  const done = new Set<End>();
  const statements = goOn({
    pending: ["start", ...steps.filter((step) => !entering.has(step))],
    arrivals: new Map(),
    done,
  });
  const stuck = hasBranches ? undefined : steps.find((step) => !done.has(step));
  if (stuck) throw new Untold(stuck.element, "its successions have a loop");
  return statements;
}
