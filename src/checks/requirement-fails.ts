import type { Constraint } from "../model/bundle.ts";
import { quote } from "../model/diagnostic.ts";
import type { CheckedBehavior, TypeFinding } from "./type-finding.ts";

/** `closing_time = 28 s, barrier.travel_time = 8 s` */
export function describeValues({ values = [] }: Pick<Constraint, "values">): string {
  return values.map(({ name, value }) => `${name} = ${value}`).join(", ");
}

/** What a constraint says, and what has decided it. */
export function describeConstraint(constraint: Omit<Constraint, "requirement">): string {
  const { condition, reason } = constraint;
  const values = describeValues(constraint);
  const says = [condition, values && `with ${values}`].filter(Boolean).join(", ");
  return [says, reason?.replace(/\.$/, "")].filter(Boolean).join(". ");
}

export function requirementFails({ type: { constraints = [] } }: CheckedBehavior): TypeFinding[] {
  return constraints
    .filter(({ verdict }) => verdict === "failed")
    .map((constraint) => ({
      code: "requirement-fails",
      severity: "error",
      name: nameOfConstraint(constraint),
      view: "state",
      message: `The requirement ${quote(constraint.requirement)} fails its constraint ${quote(constraint.name)}${constraint.to ? ` for ${quote(constraint.to)}` : ""}: ${describeConstraint(constraint)}.`,
    }));
}

/** `strength.enough`, or `strength.enough for left_wheel` where allocations give it different values. */
export function nameOfConstraint({ requirement, name, to }: Constraint): string {
  return `${requirement}.${name}${to ? ` for ${to}` : ""}`;
}
