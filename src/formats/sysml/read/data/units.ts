import { words } from "../../reserved-words.ts";
import { lastName, type Syntax, textOf } from "../syntax/element.ts";

/** A unit as a multiple of a product of base units. One that is not known here is a base unit of its own. */
export interface Unit {
  text: string;
  scale: number;
  powers: Readonly<Record<string, number>>;
}

export const NO_UNIT: Unit = { text: "", scale: 1, powers: {} };
export const SECONDS: Unit = { text: "s", scale: 1, powers: { s: 1 } };

/** Each unit's names, its size, and what that is a multiple of. */
const UNITS: [names: string, scale: number, powers: Unit["powers"]][] = [
  ["s second seconds sec", 1, { s: 1 }],
  ["min minute minutes", 60, { s: 1 }],
  ["h hour hours hr", 3600, { s: 1 }],
  ["d day days", 86_400, { s: 1 }],
  ["Hz hertz", 1, { s: -1 }],
  ["m metre meter", 1, { m: 1 }],
  ["in inch", 0.0254, { m: 1 }],
  ["ft foot", 0.3048, { m: 1 }],
  ["mi mile", 1609.344, { m: 1 }],
  ["mph", 0.44704, { m: 1, s: -1 }],
  ["L litre liter", 0.001, { m: 3 }],
  ["g gram", 0.001, { kg: 1 }],
  ["t tonne", 1000, { kg: 1 }],
  ["lb pound", 0.45359237, { kg: 1 }],
  ["N newton", 1, { kg: 1, m: 1, s: -2 }],
  ["Pa pascal", 1, { kg: 1, m: -1, s: -2 }],
  ["bar", 100_000, { kg: 1, m: -1, s: -2 }],
  ["J joule", 1, { kg: 1, m: 2, s: -2 }],
  ["Wh", 3600, { kg: 1, m: 2, s: -2 }],
  ["W watt", 1, { kg: 1, m: 2, s: -3 }],
  ["A ampere", 1, { A: 1 }],
  ["Ah", 3600, { A: 1, s: 1 }],
  ["V volt", 1, { kg: 1, m: 2, s: -3, A: -1 }],
  ["K kelvin", 1, { K: 1 }],
];
const PREFIXES: [names: string, scale: number][] = [
  ["n nano", 1e-9],
  ["u µ μ micro", 1e-6],
  ["m milli", 1e-3],
  ["c centi", 1e-2],
  ["k kilo", 1e3],
  ["M mega", 1e6],
  ["G giga", 1e9],
];

const PLAIN = UNITS.flatMap(([names, scale, powers]) => words(names).map((text): Unit => ({ text, scale, powers })));
const PREFIXED = PREFIXES.flatMap(([names, factor]) =>
  words(names).flatMap((prefix) =>
    PLAIN.filter(({ text }) => !["in", "min", "mi", "t", "d", "h"].includes(text)).map(
      (unit): Unit => ({ ...unit, text: prefix + unit.text, scale: factor * unit.scale }),
    ),
  ),
);
const BY_NAME = new Map([...PREFIXED, ...PLAIN].map((unit) => [unit.text, unit]));

function unitNamed(text: string): Unit {
  const known = BY_NAME.get(text);
  if (known) return known;
  // The library names a derived unit by its formula, as in `'km/h'`.
  const [, left, sign, right] = /^([^/⋅]+)([/⋅])([^/⋅]+)$/.exec(text) ?? [];
  if (!left || !right) return { text, scale: 1, powers: { [`?${text}`]: 1 } };
  return { ...product(unitNamed(left), unitNamed(right), sign === "/" ? -1 : 1), text };
}

/** What stands in the brackets of a quantity. */
export function unitOf(syntax: Syntax): Unit {
  if (syntax.op === "reference") return unitNamed(lastName(syntax));
  if (syntax.op === "literal" && syntax.value === 1) return NO_UNIT;
  const [left, right] = syntax.op === "operation" ? syntax.operands : [];
  if (syntax.op === "operation" && left && right) {
    const { sign } = syntax;
    const power = Number(textOf(right).replace(/[()\s]/g, ""));
    if (sign === "*" || sign === "/") return product(unitOf(left), unitOf(right), sign === "/" ? -1 : 1);
    if ((sign === "^" || sign === "**") && Number.isFinite(power)) return product(NO_UNIT, unitOf(left), power);
  }
  return unitNamed(textOf(syntax));
}

/** The left unit times the right one to this power. */
export function product(left: Unit, right: Unit, power: number): Unit {
  const powers = { ...left.powers };
  for (const [base, own] of Object.entries(right.powers)) powers[base] = (powers[base] ?? 0) + own * power;
  const factor = Math.abs(power) === 1 ? right.text : `${right.text}^${Math.abs(power)}`;
  const text = power < 0 && right.text ? `${left.text || 1}/${factor}` : [left.text, factor].filter(Boolean).join("*");
  return { text, scale: left.scale * right.scale ** power, powers };
}

/** How many of `to` make one `from`. Nothing if they measure different things. */
export function ratioOf(from: Unit, to: Unit): number | undefined {
  const { scale, powers } = product(from, to, -1);
  return Object.values(powers).every((power) => power === 0) ? rounded(scale) : undefined;
}

/** Without the error that a conversion leaves in the last digits. */
export function rounded(value: number): number {
  return Number(value.toPrecision(15));
}
