import type { TypeDefinition, Variable } from "../model/bundle.ts";
import type { PartCode } from "../model/code/bind-code.ts";
import { type Statement, statementsIn } from "../model/code/tree.ts";
import { required } from "../model/collections.ts";
import type { FlowGraph, FlowNode } from "../model/flow-graph.ts";
import type { DeclaredTimer, Machine } from "../model/machine.ts";
import { boundsOf } from "../model/resolve-timers.ts";
import { declaredValue, type Value } from "../model/values.ts";

/** A part as a writer gets it. Parts of one type share one `type`, `machine` and `flow`. */
export interface ModelPart {
  name: string;
  typeName: string;
  type: TypeDefinition;
  machine: Machine;
  flow: FlowGraph;
  /** By variable, what takes the place of its `initial`. */
  values: ReadonlyMap<string, Value>;
  /** Absent for the top of what is written. */
  parent?: ModelPart;
  /** `parts` by name. Absent if it has parts that are not written, so that code which names those is opaque. */
  children?: Map<string, ModelPart>;
  /** Empty past the depth that was asked for. The type's `edges` may then name parts that are not here. */
  parts: ModelPart[];
  /** The item flows that leave its ports. `target` is absent where that part is not written. */
  flows: { port: string; kind: string; target?: ModelPart; targetPort: string }[];
}

export interface Writing {
  text: string;
  /** What the format could not hold, a sentence for each kind of thing. The text holds them too, as comments. */
  warnings: string[];
}

export type Writer = (top: ModelPart) => Writing;

/** The part that a bound leaf names. */
export function partAt(from: ModelPart, path: readonly string[]): ModelPart {
  return path.reduce((part, name) => required(part.children ?? new Map<string, ModelPart>(), name), from);
}

export function startValue({ values }: ModelPart, variable: Variable): Value {
  if (values.has(variable.name)) return values.get(variable.name) ?? null;
  return (variable.external ? declaredValue(variable) : variable.initial) ?? null;
}

/** The ends of a timer's window in this part, in microseconds. Nothing if its delay has no value there. */
export function boundsIn(part: ModelPart, timer: DeclaredTimer): [low: number, high: number] | undefined {
  const bounds = boundsOf(timer, (name) => startValue(part, required(part.machine.variables, name)));
  return typeof bounds === "string" ? undefined : bounds;
}

/** Binding drops a statement that sets a variable of a part which is not there. */
export function setsUnwrittenPart({ machine }: ModelPart, { programs }: PartCode, action: FlowNode): boolean {
  const countIn = (statements: Statement[] = []): number =>
    statementsIn(statements).filter(({ op }) => op === "assign").length;
  return countIn(programs.get(action)) < countIn(machine.statements.get(action)?.tree);
}
