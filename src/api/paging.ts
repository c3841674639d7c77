import * as z from "zod";
import { placeIn } from "../queries/pages.ts";
import { flag, wholeNumber } from "./route.ts";

const DEFAULT_LIMIT = 100;
const HIGHEST_LIMIT = 10_000;

/** The `limit` and `cursor` parameters of a list whose entries have places of the given form. */
export function pageQuery<Place>(place: z.ZodType<Place>) {
  const cursor = z.string().transform((text, context): Place => {
    const parsed = place.safeParse(placeIn(text));
    if (parsed.success) return parsed.data;
    context.addIssue("Expected the `next` of an earlier page.");
    return z.NEVER;
  });
  return {
    limit: wholeNumber(1, HIGHEST_LIMIT)
      .default(DEFAULT_LIMIT)
      .describe(`Entries on a page: ${DEFAULT_LIMIT} by default, ${HIGHEST_LIMIT} at most.`),
    cursor: cursor.optional().describe("The `next` of the page before."),
  };
}

export function pageSchema(name: string, entry: z.ZodType): z.ZodObject {
  return z.object({ [name]: z.array(entry), next: z.string().nullable() });
}

/** For a list that can also be counted. */
export const totalQuery = { total: flag("Count the whole list, which takes as long as making all of it.") };

export function totalledPageSchema(name: string, entry: z.ZodType): z.ZodType {
  return pageSchema(name, entry).extend({ total: z.int().optional() });
}
