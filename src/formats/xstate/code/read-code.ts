import type { AnyNode } from "acorn";
import type { EventDefinition, Variable } from "../../../model/bundle.ts";
import { CODE_LIMITS } from "../../../model/code/parse.ts";
import { printExpression, printStatements } from "../../../model/code/print.ts";
import { alwaysAssigns, type Statement } from "../../../model/code/tree.ts";
import { contentHash } from "../../../model/ids.ts";
import { asExpression, fits, type Test, truthValue, unknown } from "../../ecmascript/meaning.ts";
import { parseScriptExpression } from "../../ecmascript/parse-script.ts";
import { settle } from "../../ecmascript/slots.ts";
import { timeAfter } from "./delays.ts";
import { EventData } from "./event-data.ts";
import { Holder } from "./holder.ts";
import { type ContextScripts, startContext } from "./initial-context.ts";
import { judge } from "./judge.ts";
import { isTrue } from "./operate.ts";
import { Performer } from "./perform.ts";
import { Reading, type Surroundings } from "./reading.ts";
import { Snapshot } from "./snapshot.ts";
import { TooLarge, truthOf, type Value, whenEnd } from "./values.ts";

/** A guard or an action, with the events on which it runs. */
export interface Piece {
  kind: "guard" | "action";
  script: string;
  events: readonly string[];
}

export interface Translated {
  /** Its condition or its statements, in our language. */
  text: string;
  statements?: Statement[];
  /** It assigns in any case, though its statements may set nothing. */
  assigns?: boolean;
  /** Of all the code that it runs. */
  digest: string;
  /** Without one, the text says all that the code does to the machine. */
  hasFunction: boolean;
}

type Program = Pick<Translated, "text" | "statements" | "assigns">;

export interface MachineCode extends Pick<Surroundings, "habits" | "addressees" | "delayed"> {
  /** By key of `after`, its time if that is known. */
  times: Map<string, string | undefined>;
  pieces: Map<Piece, Translated>;
  variables: Variable[];
  fieldsOf(event: string): EventDefinition["fields"];
}

export type Setting = Pick<Surroundings, "implementations" | "isOfVersion4" | "stateTest"> & {
  context: ContextScripts;
  /** Those that its transitions take. */
  events: Iterable<string>;
  /** The keys of its states' `after`. */
  delays: ReadonlySet<string>;
  /** `isVariable` says that a variable has the guard's name. */
  externalGuard(name: string, use: { isVariable: boolean; isInAction: boolean }): Test;
};

/** For all rounds together: a few seconds, and more for a large machine. The code after that is opaque. */
const STEPS = { atLeast: 3_000_000, aPiece: 200 };
const TOO_LARGE = "its code has too many branches or steps to follow. Split it up";

/** Translates all of a machine's code. */
export function readCode(pieces: readonly Piece[], setting: Setting): MachineCode {
  const context = new Holder([], false);
  const events = new EventData(setting.events);
  const parsed = new Map<string, AnyNode | undefined>();
  let hasGivenUp = false;
  const around: Surroundings = {
    ...setting,
    context,
    events,
    budget: { steps: STEPS.atLeast + STEPS.aPiece * pieces.length },
    parse(script) {
      if (!parsed.has(script)) parsed.set(script, parseScriptExpression(script));
      return parsed.get(script);
    },
    externalGuard: (name, isInAction) =>
      setting.externalGuard(name, { isVariable: context.members.has(name), isInAction }),
    habits: new Set(),
    delayed: { timed: new Set(), untimed: new Set(), ids: new Set() },
    addressees: new Set(),
  };

  function translate({ kind, script, events: own }: Piece): Translated {
    const reading = new Reading(around, own, kind === "guard");
    let translated: Program | undefined;
    try {
      const value = reading.valueOf(script);
      translated = kind === "guard" ? conditionOf(reading, value) : programOf(reading, value);
    } catch (thrown) {
      if (!(thrown instanceof RangeError)) throw thrown;
    }
    if (!translated || translated.text.length > CODE_LIMITS.characters) {
      translated = { text: printExpression({ op: "opaque", cause: TOO_LARGE }) };
      hasGivenUp ||= kind === "action";
    }
    if (reading.flow.callsSend) around.addressees.add(undefined);
    const code = [...new Set([script, ...reading.scripts])].join("\n");
    return {
      ...translated,
      digest: contentHash(code.replace(/\s+/g, " ")),
      hasFunction: /=>|function|\$unknown/.test(code),
    };
  }

  return settle(
    () => [context, ...context.below(), ...events.holders(), { progress: around.delayed.ids.size }],
    () => {
      const declare = startContext(around, setting.context);
      const alike = new Map<string, Translated>();
      const translations = pieces.map((piece): [Piece, Translated] => {
        const key = JSON.stringify([piece.kind, piece.events, piece.script]);
        const translated = alike.get(key) ?? translate(piece);
        alike.set(key, translated);
        return [piece, translated];
      });
      for (const holder of hasGivenUp ? context.below() : []) holder.assign(unknown(TOO_LARGE));
      const times = new Map(Array.from(setting.delays, (key) => [key, timeAfter(key, around)]));
      events.reconcile();
      return {
        pieces: new Map(translations),
        variables: declare(),
        fieldsOf: (event) => events.fieldsOf(event),
        times,
        habits: around.habits,
        delayed: around.delayed,
        addressees: around.addressees,
      };
    },
  );
}

function conditionOf(reading: Reading, guard: Value): Program {
  const truth = isTrue(reading.flow, judge(reading, guard, new Snapshot()));
  const test = whenEnd(withoutExceptions(truth), truthOf);
  if (!fits(truthValue(test))) throw new TooLarge();
  return { text: printExpression(asExpression(test)) };
}

/** A guard has no statements with which to fail. */
function withoutExceptions(value: Value): Value {
  if (value.sort === "choice") return { ...value, yes: withoutExceptions(value.yes), no: withoutExceptions(value.no) };
  return value.sort === "throws" ? unknown(`${value.message}, which stops the machine. Test for that first`) : value;
}

function programOf(reading: Reading, action: Value): Program {
  const performer = new Performer(reading);
  const [, statements] = reading.flow.apart(() => performer.perform(action));
  return { text: printStatements(statements), statements, assigns: performer.assigns && !alwaysAssigns(statements) };
}
