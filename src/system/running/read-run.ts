import { sendsOfAction } from "../../model/code/program.ts";
import { type Diagnostic, type Path, quote, warning } from "../../model/diagnostic.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import { RequestError } from "../../model/request-error.ts";
import { readWait } from "../../model/time.ts";
import { whyNotHeld } from "../../model/values.ts";
import { type ChartState, NO_EVENT } from "../../statechart/chart.ts";
import { isMatched } from "../../statechart/match-events.ts";
import { guardNames } from "../../statechart/name-guards.ts";
import { statesNamed } from "../../statechart/states-named.ts";
import { behaviorOf } from "../behavior.ts";
import { sitesIn } from "../cones/code-sites.ts";
import { eventNames, fieldsOfInput, type Input, takersOf } from "../inputs.ts";
import { invocationsOf, runsName } from "../invocations.ts";
import type { System } from "../system.ts";
import { hasCode, hasMachine, keyOf, quotePart, type SystemPart, type VariableHolder } from "../system-part.ts";
import { comingOf, timersOf } from "../timers.ts";
import { OPERAND_FAILS } from "./compile-expression.ts";
import { branchName } from "./compile-program.ts";
import type { Given } from "./given-world.ts";
import { overtakingName } from "./member-code.ts";
import { offersNothing, type Run, type RunStep } from "./run.ts";
import { firstAskedAs } from "./world.ts";

/** A run with its names turned into links. */
export interface ReadRun {
  from: Map<SystemPart, ChartState[]>;
  atStart: Given;
  /** `index` is the step's place in the request. One that only sets variables or waits has no input. */
  steps: { index: number; input?: Input; given: Given; wait?: number }[];
  warnings: Diagnostic[];
}

/** Refuses a wrong part, state, guard, item or value. Any of these would give a wrong answer that looks right. */
export function readRun(system: System, run: Run): ReadRun {
  const reader = new RunReader(system);
  const opening = run.steps[0]?.start ? run.steps[0] : undefined;
  if (
    opening &&
    (run.from ||
      opening.data !== undefined ||
      [opening.part, opening.event, opening.send, opening.port, opening.wait].some(Boolean))
  )
    throw refusal("Step 1", "a step with `start` takes only `guards` and `set`, and the run no `from`.");
  if (typeof run.loop_from === "number" && (run.loop_from >= run.steps.length || run.steps[run.loop_from]?.start))
    throw refusal("`loop_from`", "it is the index of a step that repeats, counted from 0.");
  return {
    from: reader.states(opening?.start ?? run.from ?? {}, opening ? "Step 1" : "`from`"),
    atStart: reader.given(opening ?? {}, "Step 1"),
    steps: run.steps.flatMap((step, index) => {
      if (step === opening && index === 0) return [];
      const input = offersNothing(step) ? undefined : reader.input(step, index);
      const place = `Step ${index + 1}`;
      const wait = step.wait === undefined || step.wait === null ? undefined : readWait(step.wait);
      if (typeof wait === "string") throw refusal(place, wait.replace(/^The/, "the"));
      return { index, input, wait, given: reader.given(step, place, input) };
    }),
    warnings: reader.warnings,
  };
}

function refusal(place: string, cause: string): RequestError {
  return new RequestError("bad-request", `${place}: ${cause}`);
}

/** Every name under which a step may give one of the part's guards, or a branch that may not be known. */
export function questionNames(part: SystemPart): Set<string> {
  const { chart, machine } = behaviorOf(part);
  const sites = hasCode(part) ? sitesIn(part) : [];
  const branches = sites.flatMap(({ action, statement }) =>
    statement.op === "if" ? branchName(action, statement.condition) : [],
  );
  const overtakings = hasCode(part) ? Array.from(part.code.overtakable, overtakingName) : [];
  return new Set([
    ...guardNames(chart, machine),
    ...branches,
    ...overtakings,
    ...timersOf(part).flatMap((timer) => comingOf(timer) ?? []),
    ...invocationsOf(part).map(runsName),
  ]);
}

type PartNames = Record<"events" | "timed" | "guards", Set<string>>;

export class RunReader {
  readonly warnings: Diagnostic[] = [];
  readonly #system: System;
  readonly #byPath: Map<string, SystemPart>;
  readonly #names = new Map<SystemPart, PartNames>();
  #variables?: Map<string, VariableHolder>;

  constructor(system: System) {
    this.#system = system;
    this.#byPath = new Map(system.parts.map((part) => [part.path, part]));
  }

  states(given: NonNullable<Run["from"]>, place: string): ReadRun["from"] {
    const states: ReadRun["from"] = new Map();
    for (const [path, names] of Object.entries(given)) {
      const part = this.#partAt(path, place);
      const named = statesNamed(behaviorOf(part).chart, [names].flat(), `${place}, for ${quotePart(part)},`);
      if (named.length > 0) states.set(part, named);
    }
    return states;
  }

  input({ part: path, event, send, port, start }: RunStep, index: number): Input {
    const place = `Step ${index + 1}`;
    if (start) throw refusal(place, "only the first step can have `start`.");
    const part = this.#partAt(path ?? "", place);
    if (send && event) throw refusal(place, "write either `event` or `send`.");
    if (send) return this.#sending(part, send, port ?? undefined, place);
    if (port) throw refusal(place, "`port` goes with `send`.");
    if (!hasMachine(part)) {
      const [example] = this.#system.parts.filter(hasMachine);
      const hint = example ? ` Name a \`part\` that has one, such as ${quote(example.path)}.` : "";
      throw refusal(place, `${quotePart(part)} has no state machine.${hint}`);
    }
    if (event) this.#checkEvent(part, event, ["steps", index, "event"]);
    return { part, event: event ?? NO_EVENT };
  }

  /** `place` says in a refusal where it was given. */
  given({ guards, data, set }: RunStep, place: string, input?: Input): Given {
    return {
      guards: this.#guards(guards ?? {}, place),
      data: readData(data ?? {}, place, input),
      set: this.#externals(set ?? {}, place),
    };
  }

  #guards(given: NonNullable<RunStep["guards"]>, place: string): Given["guards"] {
    const byPart: Given["guards"] = new Map();
    for (const [path, values] of Object.entries(given)) {
      const part = this.#partAt(path, place);
      const known = this.#namesOf(part).guards;
      const wrong = Object.keys(values).find(
        (name) => !known.has(name) && !known.has(firstAskedAs(name)) && firstAskedAs(name) !== OPERAND_FAILS,
      );
      if (wrong !== undefined)
        throw refusal(place, `${quotePart(part)} has no guard ${quote(wrong)}.${suggestFrom(() => known)(wrong)}`);
      byPart.set(part, new Map(Object.entries(values)));
    }
    return byPart;
  }

  #externals(given: NonNullable<RunStep["set"]>, place: string): Given["set"] {
    const entries = Object.entries(given).map(([key, value]) => {
      this.#variables ??= new Map(
        this.#system.parts.flatMap((part) =>
          [...part.named].flatMap(([name, each]) => [
            [keyOf(each), each] as const,
            [keyOf({ part, name }), each] as const,
          ]),
        ),
      );
      const known = this.#variables;
      const holder = known.get(key);
      if (!holder) throw refusal(place, `there is no variable ${quote(key)}.${suggestFrom(() => known.keys())(key)}`);
      const why = holder.variable.external
        ? whyNotHeld(holder.variable, value)
        : "is not external, so no step can set it";
      if (why) throw refusal(place, `the variable ${quote(key)} ${why}.`);
      return [holder, value] as const;
    });
    return new Map(entries);
  }

  #partAt(path: string, place: string): SystemPart {
    const part = this.#byPath.get(path);
    if (part) return part;
    const hint = suggestFrom(() => [...this.#byPath.keys()].filter(Boolean))(path);
    throw refusal(place, `there is no part ${quote(path)} below ${quote(this.#system.top.name)}.${hint}`);
  }

  #sending(part: SystemPart, kind: string, port: string | undefined, place: string): Input {
    const { wiring, inputs } = this.#system;
    const arrivals = wiring.route(part, port, kind);
    const emitted = part.machine.actions
      .flatMap((action) => sendsOfAction(part.machine, action))
      .map((send) => send.kind);
    const kinds = [...emitted, ...inputs.sends.filter((send) => send.part === part).map(({ event }) => event)];
    if (!kinds.includes(kind) && !arrivals.some(({ taker }) => taker))
      throw refusal(place, `${quotePart(part)} sends no item ${quote(kind)}.${suggestFrom(() => kinds)(kind)}`);
    if (arrivals.length > 0) return { part, event: kind, port, arrivals };
    const ports = wiring.route(part, undefined, kind).map(({ sourcePort }) => sourcePort);
    const from = port === undefined ? quotePart(part) : `the port ${quote(port)} of ${quotePart(part)}`;
    throw refusal(place, `no connection carries ${quote(kind)} from ${from}.${suggestFrom(() => ports)(port ?? "")}`);
  }

  #checkEvent(part: SystemPart, event: string, at: Path): void {
    const { events, timed } = this.#namesOf(part);
    const warn = (code: string, message: string): unknown => this.warnings.push(warning(code, at, message));
    if (timed.has(event)) return;
    if (!isMatched(events, event, part.type.semantics))
      warn("unknown-event", `${quotePart(part)} has no event ${quote(event)}.${suggestFrom(() => events)(event)}`);
    else if (this.#system.inputs.isDelivered(part, event))
      warn(
        "not-an-input",
        `${quote(event)} is no input: ${quotePart(part)} gets it only as an item. It was offered all the same.`,
      );
    else if (part.machine.events.get(event)?.internal)
      warn(
        "not-an-input",
        `${quote(event)} is no input: only ${quotePart(part)} itself raises it. It was offered all the same.`,
      );
  }

  #namesOf(part: SystemPart): PartNames {
    const names = this.#names.get(part) ?? {
      events: eventNames(part),
      timed: new Set(timersOf(part).map(({ event }) => event)),
      guards: questionNames(part),
    };
    this.#names.set(part, names);
    return names;
  }
}

function readData(data: Exclude<RunStep["data"], null | undefined>, place: string, input?: Input): Given["data"] {
  const given = new Map(typeof data === "object" ? Object.entries(data) : [["", data]]);
  if (given.size === 0) return given;
  if (!input) throw refusal(place, "`data` goes with an event or a `send`.");
  const declared = fieldsOfInput(input);
  // SCXML and XState declare no fields, so theirs are only those that the code reads.
  const isOpen = takersOf(input).some(({ type }) => type.semantics === "scxml" || type.semantics === "xstate");
  for (const [name, value] of declared ? given : []) {
    const bounds = declared?.get(name);
    const why = bounds && whyNotHeld(bounds, value);
    if (why) throw refusal(place, `the ${name ? `field ${quote(name)}` : "data"} of ${quote(input.event)} ${why}.`);
    if (bounds || isOpen) continue;
    const cause = name
      ? `no field ${quote(name)}.${suggestFrom(() => declared?.keys() ?? [])(name)}`
      : "fields, so its `data` is a mapping.";
    throw refusal(place, `the event ${quote(input.event)} has ${cause}`);
  }
  return given;
}
