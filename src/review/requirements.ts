import * as z from "zod";
import { append, closure, required } from "../model/collections.ts";
import { joinPaths, type PlacedRequirement, RequirementIndex } from "../model/requirement-index.ts";
import type { OpenedModel } from "../system/opened-model.ts";
import type { SystemPart } from "../system/system-part.ts";
import { type Verdict, verdictSchema } from "./verdicts.ts";

/** From the worst to the best. */
export const REQUIREMENT_VERDICTS = ["failed", "unknown", "unverified", "passed"] as const;

const judgedConstraintSchema = z.object({
  name: z.string(),
  /** The part whose values it was judged with, where several allocations give it different ones. */
  to: z.string().optional(),
  condition: z.string().optional(),
  verdict: verdictSchema.shape.verdict,
  /** Those that it compares, and those from which they are worked out. Each has its unit. */
  values: z.array(z.object({ name: z.string(), value: z.string() })),
  /** Why it is undecided, or could not be worked out. */
  reason: z.string().optional(),
});
export type JudgedConstraint = z.infer<typeof judgedConstraintSchema>;

export const tracedRequirementSchema = z.object({
  /** Dotted, from below the root. */
  name: z.string(),
  label: z.string(),
  text: z.string(),
  /** The path of the part that declares it. Null for a name that only `verifies` has. */
  part: z.string().nullable(),
  /** Parts' paths. One with no allocation of its own has those of the requirements around it. */
  allocated_to: z.array(z.string()),
  verified_by: z.array(verdictSchema),
  constraints: z.array(judgedConstraintSchema),
  /** The worst of its own constraints, rules and scenarios, and of the requirements inside it. */
  verdict: z.enum(REQUIREMENT_VERDICTS),
});
export type TracedRequirement = z.infer<typeof tracedRequirementSchema>;

type Placed = PlacedRequirement<SystemPart>;

/** Each requirement with its parts, its constraints, and the rules and scenarios that verify it. */
export function traceRequirements(model: OpenedModel, verdicts: readonly Verdict[]): TracedRequirement[] {
  const { parts } = model.system();
  const index = new RequirementIndex(parts);
  const onlyOne = (part: SystemPart, name: string): Placed | undefined => {
    const [first, second] = index.named(part, name);
    return second ? undefined : first;
  };
  const fullPath = (...paths: (string | undefined)[]): string => joinPaths(model.root.name, ...paths);

  const allocated = new Map<Placed | undefined, string[]>();
  const constraints = new Map<Placed | undefined, JudgedConstraint[]>();
  for (const part of parts) {
    for (const { requirement, values = [], ...judged } of part.type.constraints ?? [])
      append(constraints, onlyOne(part, requirement), { ...judged, values });
    for (const { requirement, to } of part.type.allocations ?? [])
      append(allocated, onlyOne(part, requirement), fullPath(part.path, to));
  }
  const verifying = new Map<Placed | string, Verdict[]>();
  for (const verdict of verdicts) {
    const owner = model.systemPart(verdict.part_id);
    for (const key of new Set(verdict.verifies.map((name) => onlyOne(owner, name) ?? name)))
      append(verifying, key, verdict);
  }
  const inside = new Map<Placed, Placed[]>();
  const around = new Map<Placed, Placed[]>();
  for (const [outer, inner] of index.nestings()) {
    append(inside, outer, inner);
    append(around, inner, outer);
  }

  function partsOf(requirement: Placed): string[] {
    const givers = closure([requirement], (each) => (allocated.has(each) ? [] : (around.get(each) ?? [])));
    return [...new Set([...givers].flatMap((each) => allocated.get(each) ?? []))];
  }
  function verdictOf(requirement: Placed): TracedRequirement["verdict"] {
    const all = [...closure([requirement], (each) => inside.get(each) ?? [])];
    return worstOf(
      all.flatMap<Pick<TracedRequirement, "verdict">>((each) => {
        const own = [...(constraints.get(each) ?? []), ...(verifying.get(each) ?? [])];
        // One that only groups others needs nothing of its own.
        return own.length > 0 || inside.has(each) ? own : { verdict: "unverified" };
      }),
    );
  }

  const declared = index.all.map((requirement): TracedRequirement => {
    const { path: name, owner, definition } = requirement;
    return {
      name,
      label: definition.label ?? "",
      text: definition.doc ?? "",
      part: fullPath(owner.path),
      allocated_to: partsOf(requirement),
      verified_by: verifying.get(requirement) ?? [],
      constraints: constraints.get(requirement) ?? [],
      verdict: verdictOf(requirement),
    };
  });
  const undeclared = [...verifying.keys()].filter((key) => typeof key === "string");
  return [
    ...declared,
    ...undeclared.map((name): TracedRequirement => {
      const verified_by = required(verifying, name);
      return {
        name,
        label: "",
        text: "",
        part: null,
        allocated_to: [],
        verified_by,
        constraints: [],
        verdict: worstOf(verified_by),
      };
    }),
  ];
}

function worstOf(results: readonly Pick<TracedRequirement, "verdict">[]): TracedRequirement["verdict"] {
  return REQUIREMENT_VERDICTS.find((worst) => results.some(({ verdict }) => verdict === worst)) ?? "unverified";
}
