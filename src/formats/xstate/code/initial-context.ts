import type { Variable } from "../../../model/bundle.ts";
import { type Name, type Statement, statementsIn } from "../../../model/code/tree.ts";
import { unknown } from "../../ecmascript/meaning.ts";
import { nameOfCode } from "../../statechart/declarations.ts";
import type { Holder } from "./holder.ts";
import { Reading, type Surroundings } from "./reading.ts";
import { storeMembers } from "./store.ts";
import { made, UNDEFINED, type Value } from "./values.ts";

/** The script of each key's value, or that of a function that gives the whole context. */
export type ContextScripts = ReadonlyMap<string, string> | string;

const FROM_INPUT = "it comes from the machine's `input`. Give it a constant, or set it from an event";
const TOO_LARGE = "the context is too large. Keep in it only what the machine decides by";
const AN_OBJECT = "it is a list or an object, whose content is not followed. Keep what decides in a key of its own";

/** Gives the context its first values. Returns a function that declares its variables, once all code has been read. */
export function startContext(around: Surroundings, scripts: ContextScripts): () => Variable[] {
  const { context } = around;
  const value = typeof scripts === "string" ? resultOf(around, scripts) : objectOf(around, scripts);
  const { flow } = new Reading(around, [], false);
  let statements: Statement[] = [];
  try {
    [, statements] = flow.apart(() => flow.each(value, (end) => storeMembers(flow, context, end, UNDEFINED)));
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw thrown;
    for (const holder of [context, ...context.below()]) holder.distrust ??= TOO_LARGE;
  }

  return () => {
    const starts = startsIn(statements);
    const declare = ({ leaf, kind, distrust }: Holder): Variable => {
      const name = leaf.names.join(".");
      const start = distrust ? { opaque: distrust } : starts.get(name);
      return { name, ...start, type: start?.initial === undefined ? kind : undefined };
    };
    const below = (holder: Holder): Variable[] =>
      holder
        .below()
        .filter(({ hasValue }) => hasValue)
        .map(declare);
    // What the variables do not hold stands in a `doc`, so that a comparison sees it change.
    const noted = (
      own: Variable,
      inner: Variable[],
      given: Value | undefined,
      script?: string,
    ): Variable[] | undefined =>
      script === undefined || (given && isWhole(given, 0) && inner.every(({ opaque }) => !opaque))
        ? undefined
        : [{ ...own, doc: `Starts as ${nameOfCode(script).toWellFormed()}` }];

    if (typeof scripts === "string" || context.distrust) {
      const variables = below(context);
      let name = "context";
      while (context.members.has(name)) name += "_";
      const script = typeof scripts === "string" ? scripts : JSON.stringify([...scripts]);
      return [...(noted({ name, opaque: AN_OBJECT }, variables, value, script) ?? []), ...variables];
    }
    return [...context.members].flatMap(([key, holder]) => {
      const own = holder.hasValue ? [declare(holder)] : [];
      const inner = below(holder);
      const given = value.sort === "made" ? value.members.get(key) : undefined;
      const shown = own[0] ?? { name: holder.leaf.names.join("."), opaque: AN_OBJECT };
      return [...(noted(shown, [...own, ...inner], given, scripts.get(key)) ?? own), ...inner];
    });
  };
}

function objectOf(around: Surroundings, scripts: ReadonlyMap<string, string>): Value {
  const members = Array.from(
    scripts,
    ([key, script]) => [key, read(around, (reading) => reading.valueOf(script))] as const,
  );
  return { sort: "made", members: new Map(members) };
}

function resultOf(around: Surroundings, script: string): Value {
  return read(around, (reading) => {
    const given = made({ spawn: reading.spawn }, unknown(FROM_INPUT));
    return reading.flow.each(reading.valueOf(script), (end) =>
      end.sort === "function" ? end.call([given], FROM_INPUT) : end,
    );
  });
}

function read(around: Surroundings, value: (reading: Reading) => Value): Value {
  try {
    return value(new Reading(around, [], false));
  } catch (thrown) {
    if (thrown instanceof RangeError) return unknown(TOO_LARGE);
    throw thrown;
  }
}

/** By variable. One that an `if` sets depends on something unknown, since nothing else is there yet. */
function startsIn(statements: readonly Statement[]): Map<string, Pick<Variable, "initial" | "opaque">> {
  const starts = new Map<string, Pick<Variable, "initial" | "opaque">>();
  for (const outer of statements) {
    for (const statement of statementsIn([outer])) {
      if (statement.op !== "assign") continue;
      const { target, value } = statement;
      const decider = outer.op === "if" ? outer.condition : value;
      const start =
        decider.op === "literal"
          ? { initial: decider.value ?? undefined }
          : { opaque: decider.op === "opaque" ? decider.cause : FROM_INPUT };
      starts.set((target as Name).names.join("."), start);
    }
  }
  return starts;
}

/** Whether variables hold all of it. */
function isWhole(value: Value, depth: number): boolean {
  if (value.sort === "constant") return true;
  if (value.sort !== "made" || value.isList || value.base || depth > 3) return false;
  const { members } = value;
  return members.size > 0 && members.size <= 20 && [...members.values()].every((each) => isWhole(each, depth + 1));
}
