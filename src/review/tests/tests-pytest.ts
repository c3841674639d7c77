import type { HeldAs } from "../../model/bundle.ts";
import { printExpression } from "../../model/code/print.ts";
import { groupBy } from "../../model/collections.ts";
import { RequestError } from "../../model/request-error.ts";
import { showTime } from "../../model/time.ts";
import { Unknown } from "../../system/causes.ts";
import type { Data, Happening } from "../../system/running/happening.ts";
import type { Held } from "../../system/running/slots.ts";
import { type Holder, hasMachine, keyOf, pathUnder, type SystemPart } from "../../system/system-part.ts";
import type { DerivedRun, DerivedTests } from "./derive-tests.ts";
import { describeCoverage } from "./describe-tests.ts";
import { testsForNull, testsIn } from "./goal-tally.ts";
import { PYTEST_DRIVER } from "./pytest-driver.generated.ts";
import { call, comment, dict, INDENT, list, literal, tuple } from "./python-text.ts";
import { type Outcome, type Snapshot, trySteps } from "./try-step.ts";
import { givenGuards, unreadEffect } from "./unread-code.ts";
import { StepVarier } from "./vary-steps.ts";

export interface PytestOptions {
  /** The model, as `file.py:Root` or `package.module:Root`. */
  target?: string;
  /** What the file of `--values` has said, if the model was exported with one. */
  values?: unknown;
}

const HEAD = `"""Runs that fire every transition that can fire, written by \`behavior-projector tests --format pytest\`.

Write the file again after a change of the model that is meant.
"""`;

/** The exporter keeps the outcome of a \`try\` in this variable, for which the model has no slot. */
const EXPORTERS_OWN = "_caught";

/** A file that takes the model's own guards and effects through the runs, in tg-model's runtime. */
export function testsPytest(tests: DerivedTests, { target, values }: PytestOptions): string {
  const { parts } = tests.model.system();
  const isOfTgModel = (part: SystemPart): boolean => !hasMachine(part) || part.type.semantics === "tg-model";
  if (!target?.includes(":") || !parts.every(isOfTgModel))
    throw new RequestError(
      "bad-request",
      "pytest runs only a tg-model model, named as file.py:Root or package.module:Root. For any other, choose json.",
    );
  // A step is varied only for what no run tries as it is.
  const varier = new StepVarier();
  for (const run of tests.runs) trySteps(run, (tryStep) => varier.note(tryStep, tryStep()));
  const functions = tests.runs.map(
    (run, index) =>
      `def test_run_${index + 1}(run: Run) -> None:\n${INDENT}__tracebackhide__ = False\n${bodyOf(run, varier)}`,
  );
  const notes = [...describeCoverage(tests), ...describeUntried(parts, varier)];
  const subject = call("return Subject", [
    "MODEL",
    values !== undefined && `given=${literal(values)}`,
    parts.some(({ type }) => type.held_as) && `forms=${dict(parts.flatMap(formsOf), true)}`,
  ]);
  const sections = [
    [HEAD, notes.map(comment).join("\n"), PYTEST_DRIVER].join("\n\n"),
    `MODEL = ${literal(target)}`,
    `@pytest.fixture(scope="module")\ndef subject() -> Subject:\n${indented([subject])}`,
    ...functions,
  ];
  return `${sections.join("\n\n\n")}\n`;
}

function describeUntried(parts: readonly SystemPart[], varier: StepVarier): string[] {
  const owners = new Map(parts.toReversed().flatMap((part) => testsIn(part).map((test) => [test, part] as const)));
  return [...owners]
    .filter(([test]) => !testsForNull(test) && !varier.isTriedOnEachSide(test))
    .map(([test, { path }]) => `Not tried on each side: ${path && `${path}: `}${printExpression(test)}`)
    .reverse();
}

function formsOf({ path, type }: SystemPart): [string, string][] {
  const formOf = ({ unit, dimension = [], scale = "1", pi_power = 0, enum: cls }: HeldAs): string =>
    cls ? call("EnumForm", [literal(cls)]) : call("unit_form", [unit, dimension, scale, pi_power].map(literal));
  return (type.held_as ?? []).map((each) => [
    tuple(each.event === undefined ? [pathUnder(path, each.name ?? "")] : [path, each.event, each.name ?? ""]),
    formOf(each),
  ]);
}

function indented(lines: readonly string[]): string {
  return lines.join("\n").replace(/^(?=.)/gm, INDENT);
}

/** What the file has told its driver so far, so that each line has only what is new. */
type Told = Map<Holder | SystemPart, string>;

function bodyOf(run: DerivedRun, varier: StepVarier): string {
  const taken: { outcome: Outcome; varied: Outcome[]; time: number }[] = [];
  const start = trySteps(run, (tryStep, { time = 0 }) => {
    const outcome = tryStep();
    taken.push({ outcome, varied: varier.vary(tryStep, outcome), time });
  });
  const told: Told = new Map();
  const blocks = [[...bind(start.externals, told), check(start, told)]];
  let now = 0;
  for (const { outcome, varied, time } of taken) {
    if (time > now) blocks.push([comment(`At ${showTime(time)}.`)]);
    now = time;
    for (const each of varied) blocks.push(["with run.aside():", indented(stepOf(each, new Map(told)))]);
    blocks.push(stepOf(outcome, told));
  }
  return blocks.map(indented).join("\n\n");
}

function stepOf(outcome: Outcome, told: Told): string[] {
  const { input, happened, changes, externals, data } = outcome;
  const rebound = [...changes].flatMap(([setting, value]) =>
    typeof setting === "string" ? [] : [[setting, value] as const],
  );
  const { part, event = "", port = "", arrivals } = input ?? {};
  const payload = payloadOf([...data]);
  const offer = call(arrivals ? "run.send" : "run.offer", [
    literal(pathUnder(part?.path ?? "", port)),
    literal(event),
    payload && `data=${payload}`,
    `expect=${list(happened.map(expectation), true)}`,
  ]);
  return [...bind([...externals, ...rebound], told), offer, check(outcome, told)];
}

/** The entries that differ from what the driver has been told. */
function news(entries: Iterable<readonly [Holder | SystemPart, Held]>, told: Told): [string, string][] {
  return [...entries].flatMap(([subject, value]) => {
    const text = heldText(value);
    if (told.get(subject) === text || ("variable" in subject && subject.name === EXPORTERS_OWN)) return [];
    told.set(subject, text);
    return [[literal("path" in subject ? subject.path : keyOf(subject)), text]];
  });
}

function bind(values: Iterable<readonly [Holder, Held]>, told: Told): string[] {
  const entries = news(values, told);
  return entries.length > 0 ? [call("run.bind", [dict(entries)])] : [];
}

function check({ states, values }: Snapshot, told: Told): string {
  const keyword = (name: string, entries: [string, string][]): string | false =>
    entries.length > 0 && `${name}=${dict(entries)}`;
  return call("run.check", [keyword("states", news(states, told)), keyword("values", news(values, told))]);
}

function heldText(value: Held): string {
  return value instanceof Unknown ? "..." : literal(value);
}

/** Nothing where there is no data. */
function payloadOf(fields: readonly (readonly [string, Held])[]): string | undefined {
  const given = fields.filter(([, value]) => value !== null);
  return given.length > 0 ? dict(given.map(([name, value]) => [literal(name), heldText(value)])) : undefined;
}

function carried({ names, values }: Data): string | undefined {
  return payloadOf(names.map((name, index) => [name, values[index] ?? null]));
}

function expectation(happening: Happening, index: number, all: readonly Happening[]): string {
  const { event, outcome, from, to, transitions, hasFailed, data, details = [] } = happening;
  const part = happening.part as SystemPart;
  const transition = transitions[0]?.written;
  const given = Array.from(
    groupBy(givenGuards(happening), ({ name }) => name),
    ([name, answers]): [string, string] => [literal(name), literal(answers.map(({ holds }) => holds))],
  );
  const unheard = details.flatMap((each) => {
    if (each.kind !== "unheard") return [];
    const { part: below, port = "", kind } = each.send;
    const path = pathUnder(pathUnder(part.path, below.join(".")), port);
    return call("Item", [literal(path), literal(kind), carried(each.data)]);
  });
  const unread = unreadEffect(happening);
  const kind = hasFailed ? "raises" : { fired: "fires", guard_failed: "refuses", no_match: "ignores" }[outcome];
  const isMove = kind === "fires";
  return call(kind, [
    literal(part.path),
    isMove && literal(from[0]?.name ?? ""),
    literal(event),
    isMove && literal(transition?.targets[0]?.name ?? to[0]?.name ?? ""),
    hasFailed && transition && `source=${literal(transition.from.name)}`,
    hasFailed && transition && `target=${literal(transition.targets[0]?.name ?? "")}`,
    transition?.guard !== undefined && "guarded=True",
    transition?.effects[0] && `effect=${literal(transition.effects[0].name)}`,
    carried(data) && `data=${carried(data)}`,
    given.length > 0 && `given=${dict(given)}`,
    unheard.length > 0 && `unheard=${list(unheard)}`,
    unread && `unread=${unreadOf(unread, index, all)}`,
  ]);
}

/** What the driver must do in the place of an effect that we could not follow. */
function unreadOf(extent: "more" | "other", index: number, all: readonly Happening[]): string {
  const { depth, changes } = all[index] as Happening;
  let sends = 0;
  for (let next = index + 1; (all[next]?.depth ?? 0) > depth; next++) if (all[next]?.depth === depth + 1) sends++;
  const sets = news(
    Array.from(changes, ([holder, [, after]]) => [holder, after] as const),
    new Map(),
  );
  return call("Unread", [
    `sends=${sends}`,
    sets.length > 0 && `sets=${dict(sets)}`,
    extent === "more" && "is_sure=True",
  ]);
}
