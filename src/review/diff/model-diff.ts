import * as z from "zod";
import { findingSchema } from "../../checks/finding.ts";
import { changeSchema, changeTypeSchema } from "../../records/change.ts";
import { REQUIREMENT_VERDICTS } from "../requirements.ts";

/** What a type declares and no record holds. */
export const DECLARATION_KINDS = [
  "part",
  "guard",
  "event",
  "field",
  "port",
  "item_kind",
  "connection",
  "sequence",
  "scenario",
  "rule",
  "requirement",
  "allocation",
  "constraint",
] as const;

const values = z.record(z.string(), z.unknown()).nullable();

/** One thing that differs, by its name. Of an update, `before` and `after` have only the fields that differ. */
export const differenceSchema = z.object({
  change: changeTypeSchema,
  kind: z.enum([...changeSchema.shape.kind.options, ...DECLARATION_KINDS]),
  part: z.string(),
  part_id: z.string(),
  /** Where it is drawn, its id in the views. */
  element_id: z.string().optional(),
  name: z.string(),
  before: values,
  after: values,
});
export type Difference = z.infer<typeof differenceSchema>;

/** Null where one of the two models lacks it. */
const verdict = z.enum(REQUIREMENT_VERDICTS).nullable();

const verdictChangeSchema = z.object({
  kind: z.enum(["rule", "scenario", "requirement"]),
  part: z.string(),
  name: z.string(),
  before: verdict,
  after: verdict,
});
export type VerdictChange = z.infer<typeof verdictChangeSchema>;

const stateChangeSchema = z.object({ part: z.string(), part_id: z.string(), element_id: z.string(), name: z.string() });
export type StateChange = z.infer<typeof stateChangeSchema>;

/** What differs between two versions of a model, and what that does. */
export const modelDiffSchema = z.object({
  model: z.string(),
  changes: z.array(differenceSchema),
  findings: z.object({
    new: z.array(findingSchema),
    mended: z.array(findingSchema),
    /** Not shown to be mended: its rule was removed, another finding hides it, or a search was cut short. */
    no_longer_reported: z.array(findingSchema),
  }),
  verdicts: z.array(verdictChangeSchema),
  /** States that both versions have. Each is proven out of reach in one, and was reached by a run in the other. */
  states: z.object({ now_reachable: z.array(stateChangeSchema), now_unreachable: z.array(stateChangeSchema) }),
  /** Why the effects may be incomplete. */
  caveats: z.array(z.string()),
});
export type ModelDiff = z.infer<typeof modelDiffSchema>;
