import { z } from "zod";
import { wholeNumber } from "./route.ts";

const DEFAULT_LIMIT = 100;
const HIGHEST_LIMIT = 10_000;

function decode(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, "base64url").toString());
  } catch {
    return undefined;
  }
}

/** The `limit` and `cursor` parameters of a list whose entries have places of the given form. */
export function pageQuery<Place>(place: z.ZodType<Place>) {
  const cursor = z.string().transform((text, context): Place => {
    const parsed = place.safeParse(decode(text));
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

/** `entries` holds more than `limit` exactly when there is a further page. */
export function page(
  name: string,
  entries: readonly (readonly [entry: unknown, place: unknown])[],
  limit: number,
): object {
  const last = entries.length > limit ? entries[limit - 1] : undefined;
  return {
    [name]: entries.slice(0, limit).map(([entry]) => entry),
    next: last ? Buffer.from(JSON.stringify(last[1])).toString("base64url") : null,
  };
}

/** A page of a list that can only be made from its start, so that an entry's place is the count of those up to it. */
export async function countedPage(
  name: string,
  { cursor = 0, limit }: { cursor?: number; limit: number },
  first: (most: number) => Promise<unknown[]>,
): Promise<object> {
  const entries = (await first(cursor + limit + 1)).map((entry, index) => [entry, index + 1] as const);
  return page(name, entries.slice(cursor), limit);
}
