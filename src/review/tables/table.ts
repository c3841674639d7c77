import { z } from "zod";

/** Each row has a cell for each column. */
export const tableSchema = z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.string())) });
export type Table = z.infer<typeof tableSchema>;

/** Between the entries of one cell. */
export const SEPARATOR = "; ";
