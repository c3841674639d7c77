import type { Expression } from "../../../../model/code/tree.ts";
import { isInBounds, OPEN_END, type Value } from "../../../../model/values.ts";
import type { Holder, Holders } from "./holders.ts";

/** What one term of a constraint allows an attribute to be. */
export interface Bound {
  holder: Holder;
  range?: [number, number];
  values?: Value[];
}

const MIRRORED: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==" };

/** The bounds that a condition sets, one for each attribute. Nothing if it says anything else. */
export function boundsIn(tree: Expression, holders: Holders): Bound[] | undefined {
  if (!("operands" in tree)) return undefined;
  if (tree.op !== "and" && tree.op !== "or") return comparison(tree.op, tree.operands, holders);
  const parts = tree.operands.map((each) => boundsIn(each, holders));
  if (parts.includes(undefined)) return undefined;
  const all = (parts as Bound[][]).flat();
  if (tree.op === "and")
    return [...new Set(all.map(({ holder }) => holder))].map((holder) =>
      all.filter((each) => each.holder === holder).reduce(both),
    );
  // Whatever its bounds, an attribute may be without a value.
  const [first, ...others] = all.filter(({ values }) => values?.[0] !== null);
  if (!first || all.some(({ holder }) => holder !== first.holder)) return undefined;
  if (others.length === 0) return [first];
  const values = [first, ...others].map((each) => each.values);
  return values.includes(undefined)
    ? undefined
    : [{ holder: first.holder, values: [...new Set((values as Value[][]).flat())] }];
}

function comparison(written: string, [left, right]: readonly Expression[], holders: Holders): Bound[] | undefined {
  const [leaf, constant, op] = left?.op === "literal" ? [right, left, MIRRORED[written]] : [left, right, written];
  const holder = leaf && holders.namedBy(leaf);
  if (!holder || constant?.op !== "literal" || !op || !(op in MIRRORED)) return undefined;
  const { value } = constant;
  if (op === "==") return [{ holder, values: [value] }];
  if (typeof value !== "number") return undefined;
  const sign = op.startsWith(">") ? 1 : -1;
  // Both ends belong to a range, so a strict bound becomes the next number.
  const next = holder.isWhole
    ? sign * (Math.floor(sign * value) + 1)
    : value + sign * Math.max(Math.abs(value) * Number.EPSILON, Number.MIN_VALUE);
  const end = op.endsWith("=") ? value : next;
  return [{ holder, range: sign > 0 ? [end, OPEN_END] : [-OPEN_END, end] }];
}

function both(one: Bound, other: Bound): Bound {
  const { holder } = one;
  const values = (one.values ?? other.values)?.filter((value) => isInBounds(one, value) && isInBounds(other, value));
  const [a, b] = [one, other].map(({ range }) => range ?? [-OPEN_END, OPEN_END]) as [
    [number, number],
    [number, number],
  ];
  return values ? { holder, values } : { holder, range: [Math.max(a[0], b[0]), Math.min(a[1], b[1])] };
}

/** Gives the attributes these bounds too. It refuses if that would leave one no value, or rule out its first. */
export function narrow(bounds: readonly Bound[]): boolean {
  const narrowed = bounds.map((bound) => both(bound, { ...bound.holder, holder: bound.holder } as Bound));
  const isPossible = ({ holder: { term }, range, values }: Bound): boolean =>
    (range ? range[0] <= range[1] : values?.length !== 0) &&
    (term?.tree.op !== "literal" || isInBounds({ range, values }, term.tree.value));
  if (!narrowed.every(isPossible)) return false;
  for (const { holder, range, values } of narrowed) Object.assign(holder, { range, values });
  return true;
}
