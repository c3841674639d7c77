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

/** The place that a page's `next` holds, or nothing if it is no cursor. */
export function placeIn(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, "base64url").toString());
  } catch {
    return undefined;
  }
}

export interface CountedPaging {
  cursor?: number;
  limit: number;
}

/** A page of a list that can only be made from its start, so that an entry's place is the count of those up to it. */
export async function countedPage(
  name: string,
  { cursor = 0, limit }: CountedPaging,
  first: (most: number) => Promise<unknown[]>,
): Promise<object> {
  const entries = (await first(cursor + limit + 1)).map((entry, index) => [entry, index + 1] as const);
  return page(name, entries.slice(cursor), limit);
}
