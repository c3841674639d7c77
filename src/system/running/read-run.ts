import { type Diagnostic, type Path, quote, warning } from "../../model/diagnostic.ts";
import { suggestFrom } from "../../model/nearest-name.ts";
import { RequestError } from "../../model/request-error.ts";
import { type ChartState, NO_EVENT } from "../../statechart/chart.ts";
import type { Guards } from "../../statechart/configuration.ts";
import { givenGuards } from "../../statechart/configuration.ts";
import { isMatched } from "../../statechart/match-events.ts";
import { guardNames, isAmong } from "../../statechart/name-guards.ts";
import { eventNames } from "../../statechart/replay.ts";
import { statesNamed } from "../../statechart/states-named.ts";
import { behaviorOf, sendingActions, sendsOf } from "../behavior.ts";
import type { Input } from "../inputs.ts";
import type { System } from "../system.ts";
import { hasMachine, quotePart, type SystemPart } from "../system-part.ts";
import type { Choose, Run, RunStep } from "./run.ts";

/** A run with its names turned into links. */
export interface ReadRun {
  from: Map<SystemPart, ChartState[]>;
  /** Answers the guards that the start asks. */
  chooseAtStart: Choose;
  /** `index` is the step's place in the request. */
  steps: { index: number; input: Input; choose: Choose }[];
  warnings: Diagnostic[];
}

/** Refuses a wrong part, state, guard or item. Any of these would give a wrong answer that looks right. */
export function readRun(system: System, run: Run): ReadRun {
  const reader = new RunReader(system);
  const opening = run.steps[0]?.start ? run.steps[0] : undefined;
  if (opening && (run.from || [opening.part, opening.event, opening.send, opening.port].some(Boolean)))
    throw refusal("Step 1", "a step with `start` takes only `guards`, and the run no `from`.");
  return {
    from: reader.states(opening?.start ?? run.from ?? {}, opening ? "Step 1" : "`from`"),
    chooseAtStart: reader.guards(opening ?? {}, 0),
    steps: run.steps.flatMap((step, index) =>
      step === opening && index === 0
        ? []
        : { index, input: reader.input(step, index), choose: reader.guards(step, index) },
    ),
    warnings: reader.warnings,
  };
}

/** Answers guards with these values. `place` says in a refusal where they were given. */
export function readGuards(system: System, given: Pick<RunStep, "guards">, place: string): Choose {
  return new RunReader(system).guards(given, 0, place);
}

function refusal(place: string, cause: string): RequestError {
  return new RequestError("bad-request", `${place}: ${cause}`);
}

class RunReader {
  readonly warnings: Diagnostic[] = [];
  readonly #system: System;
  readonly #byPath: Map<string, SystemPart>;
  readonly #names = new Map<SystemPart, { events: Set<string>; guards: Set<string> }>();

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

  guards({ guards }: RunStep, index: number, place = `Step ${index + 1}`): Choose {
    const byPart = new Map<SystemPart, Guards>();
    for (const [path, values] of Object.entries(guards ?? {})) {
      const part = this.#partAt(path, place);
      const known = this.#namesOf(part).guards;
      for (const name of Object.keys(values)) {
        if (!isAmong(known, name))
          throw refusal(place, `${quotePart(part)} has no guard ${quote(name)}.${suggestFrom(() => known)(name)}`);
        if (!part.type.guards.some((guard) => guard.name === name && guard.holds_when !== undefined)) continue;
        const message = `The guard ${quote(name)} follows from its \`holds_when\`, so the given value was ignored.`;
        this.warnings.push(warning("computed-guard", ["steps", index, "guards", path, name], message));
      }
      byPart.set(part, givenGuards(values));
    }
    return ({ part, name, fullName, assumed }) => byPart.get(part)?.(name, assumed, fullName) ?? assumed;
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
    const emitted = part.type.actions.flatMap(({ emits = [] }) => emits.map(({ item_kind }) => item_kind));
    const kinds = [...emitted, ...inputs.sends.filter((send) => send.part === part).map(({ event }) => event)];
    if (!kinds.includes(kind) && !arrivals.some(({ taker }) => taker))
      throw refusal(place, `${quotePart(part)} sends no item ${quote(kind)}.${suggestFrom(() => kinds)(kind)}`);
    if (arrivals.length > 0) return { part, event: kind, port, arrivals };
    const ports = wiring.route(part, undefined, kind).map(({ sourcePort }) => sourcePort);
    const from = port === undefined ? quotePart(part) : `the port ${quote(port)} of ${quotePart(part)}`;
    throw refusal(place, `no connection carries ${quote(kind)} from ${from}.${suggestFrom(() => ports)(port ?? "")}`);
  }

  #checkEvent(part: SystemPart, event: string, at: Path): void {
    const { events } = this.#namesOf(part);
    if (!isMatched(events, event, part.type.semantics)) {
      const message = `${quotePart(part)} has no event ${quote(event)}.${suggestFrom(() => events)(event)}`;
      this.warnings.push(warning("unknown-event", at, message));
    } else if (this.#system.inputs.isDelivered(part, event)) {
      const message = `${quote(event)} is no input: ${quotePart(part)} gets it only as an item. It was offered all the same.`;
      this.warnings.push(warning("not-an-input", at, message));
    }
  }

  #namesOf(part: SystemPart): { events: Set<string>; guards: Set<string> } {
    let names = this.#names.get(part);
    if (!names) {
      const { chart } = behaviorOf(part);
      names = { events: eventNames(chart, part.type), guards: guardNames(chart, part.type) };
      const sends = [...new Set(sendingActions(part).map(([action]) => action))].flatMap(sendsOf);
      for (const [name] of sends.flatMap(({ guards }) => guards)) names.guards.add(name);
      this.#names.set(part, names);
    }
    return names;
  }
}
