import { z } from "zod";
import { placeIn } from "../queries/pages.ts";
import { wholeNumber } from "./route.ts";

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

export function pageSchema(name: string, entry: z.ZodType): z.ZodType {
  return z.object({ [name]: z.array(entry), next: z.string().nullable() });
}
