import * as z from "zod";

/** Each row has a cell for each column. */
export const tableSchema = z.object({
  columns: z.array(z.string()),
  rows: z.array(z.array(z.string())),
  failures: z
    .array(
      z.object({ requirement: z.string(), kind: z.enum(["rule", "scenario"]), part_id: z.string(), name: z.string() }),
    )
    .optional()
    .describe("In a table of requirements: the rules and scenarios that fail them, if any. Each has a finding."),
});
export type Table = z.infer<typeof tableSchema>;

/** Between the entries of one cell. */
export const SEPARATOR = "; ";
