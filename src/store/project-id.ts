import * as z from "zod";

/** A project id becomes part of Cypher labels, so only one that passed this schema has the type. */
export const projectIdSchema = z
  .string()
  .regex(/^[A-Za-z0-9_-]{1,64}$/, "A project id is 1 to 64 letters, digits, underscores and hyphens.")
  .brand<"ProjectId">();

export type ProjectId = z.infer<typeof projectIdSchema>;
