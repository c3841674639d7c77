import { type Arithmetic, type Comparison, type FUNCTIONS, isUnaryFunction } from "../../model/code/tree.ts";

export type Calculation = Arithmetic | (typeof FUNCTIONS)[number] | "negate";

/** Those with one operand take it as the second. */
export const CALCULATIONS: Record<Calculation, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  abs: (_, b) => Math.abs(b),
  floor: (_, b) => Math.floor(b),
  ceil: (_, b) => Math.ceil(b),
  sqrt: (_, b) => Math.sqrt(b),
  negate: (_, b) => -b,
};

export const ORDERINGS: Record<Exclude<Comparison, "==" | "!=">, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export function calculate(op: Calculation, operands: readonly number[]): number {
  return (isUnaryFunction(op) || op === "negate" ? [0, ...operands] : operands).reduce((a, b) =>
    CALCULATIONS[op](a, b),
  );
}
