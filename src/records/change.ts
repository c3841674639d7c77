import * as z from "zod";

export const changeTypeSchema = z.enum(["created", "updated", "deleted"]);
export type ChangeType = z.infer<typeof changeTypeSchema>;

const record = z.record(z.string(), z.unknown()).nullable();

/** One record that differs between two revisions. */
export const changeSchema = z.object({
  change: changeTypeSchema,
  kind: z.enum(["state", "transition", "action", "control_node", "succession", "item_flow", "variable"]),
  id: z.string(),
  /** The part's path. */
  part: z.string(),
  part_id: z.string(),
  /** An edge is named by its ends. */
  name: z.string(),
  before: record,
  after: record,
});
export type Change = z.infer<typeof changeSchema>;

/** How many records of the six kinds a job created, updated, deleted and left alone. */
export const changesSchema = z.object({ created: z.int(), updated: z.int(), deleted: z.int(), unchanged: z.int() });
export type Changes = z.infer<typeof changesSchema>;
