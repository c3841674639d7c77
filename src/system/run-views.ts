import { required } from "../model/collections.ts";
import { quote } from "../model/diagnostic.ts";
import { suggestFrom } from "../model/nearest-name.ts";
import { RequestError } from "../model/request-error.ts";
import type { RunViewKind, RunViews } from "../records/views.ts";
import type { Found } from "../views/find-part.ts";
import { closedScope } from "./closed-scope.ts";
import type { OpenedModel } from "./opened-model.ts";
import { judgeRule, type RuleVerdict } from "./rules/judge-rule.ts";
import type { Run } from "./running/run.ts";
import { type OwnedScenario, scenariosIn } from "./scenarios/list-scenarios.ts";
import { Explorer } from "./search/explorer.ts";
import { shapeSequenceView } from "./sequence-view.ts";
import { storyOfRule, storyOfRun, storyOfScenario, type Teller } from "./stories.ts";
import type { System } from "./system.ts";
import { pathUnder } from "./system-part.ts";
import { shapeTimelineView } from "./timeline-view.ts";

/** A scenario's name, a rule's, or any run. */
export type RunSubject = string | { rule: string } | Run;

const SHAPES: { [Kind in RunViewKind]: (...given: Parameters<typeof shapeSequenceView>) => RunViews[Kind] } = {
  sequence: shapeSequenceView,
  timeline: shapeTimelineView,
};

export function isRuleSubject(subject: RunSubject): subject is { rule: string } {
  return typeof subject === "object" && "rule" in subject;
}

/** The scenarios of a part and of all below it. */
export function scenariosOf({ model, part }: Found<OpenedModel>): OwnedScenario[] {
  return scenariosIn(model, model.system(part));
}

/** A rule is judged as `check` judges it, with all parts that exchange items with this one. Its run is theirs too. */
export function runViewOf<Kind extends RunViewKind>(
  kind: Kind,
  found: Found<OpenedModel>,
  subject: RunSubject,
): RunViews[Kind] {
  const { model } = found;
  const top = isRuleSubject(subject) ? closedScope(model.tree, found.part) : found.part;
  const system = model.system(top);
  const tell: Teller = (onlooker) => {
    if (typeof subject === "string") return storyOfScenario(scenariosOf(found), subject, onlooker);
    if (isRuleSubject(subject)) return storyOfRule(system, judgeNamed(found, system, subject.rule), onlooker);
    return storyOfRun(system, subject, onlooker);
  };
  return SHAPES[kind](top, { model: model.name, revision: model.revision }, tell);
}

/** The rule with that path from the part, or else the first of that name. */
function judgeNamed({ model, part: top }: Found<OpenedModel>, system: System, name: string): RuleVerdict {
  const { tree, limits } = model;
  const within = new Set(tree.below(top, Number.POSITIVE_INFINITY).map(({ id }) => id));
  const rules = system.parts
    .filter(({ id, type }) => type.rules && within.has(id))
    .flatMap((part) => {
      const path = tree.pathOf(required(tree, part.id)).slice(tree.pathOf(top).length + 1);
      return part.machine.rules.map((rule) => ({ part, rule, path: pathUnder(path, rule.name) }));
    });
  const named = rules.find(({ path }) => path === name) ?? rules.find(({ rule }) => rule.name === name);
  if (named) return judgeRule(new Explorer(system, limits), named.part, named.rule);
  const hint = suggestFrom(() => rules.flatMap(({ rule, path }) => [rule.name, path]))(name);
  throw new RequestError("not-found", `There is no rule ${quote(name)}.${hint}`);
}
