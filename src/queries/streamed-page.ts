import * as z from "zod";
import { page } from "./pages.ts";

/** An entry's rank, the number of its batch, and its place in that batch. */
export const streamPlaceSchema = z.tuple([z.int().min(0), z.int().min(0), z.int().min(0)]);
type Place = z.infer<typeof streamPlaceSchema>;

export interface StreamPaging {
  cursor?: Place;
  limit: number;
  /** Count the whole list, and give that as `total`. */
  total?: boolean;
}

/**
 * A page of a list that is made in batches. Only the page's own batches are made, so each page costs the same, unless
 * the list must be counted or ranked. With `rankOf`, lower ranks come first.
 */
export async function streamedPage<Entry>(
  name: string,
  { cursor, limit, total: isCounted }: StreamPaging,
  batchesFrom: (first: number) => AsyncIterable<readonly Entry[]>,
  rankOf?: (entry: Entry) => number,
): Promise<object> {
  const ranks: [Entry, Place][][] = [];
  let total = 0;
  let number = isCounted || rankOf ? 0 : (cursor?.[1] ?? 0);
  for await (const batch of batchesFrom(number)) {
    total += batch.length;
    for (const [index, entry] of batch.entries()) {
      const rank = rankOf?.(entry) ?? 0;
      const place: Place = [rank, number, index];
      ranks[rank] ??= [];
      if (ranks[rank].length <= limit && (!cursor || isAfter(place, cursor))) ranks[rank].push([entry, place]);
    }
    if (!isCounted && (ranks[0]?.length ?? 0) > limit) break;
    number++;
  }
  return { ...page(name, ranks.flat(), limit), ...(isCounted && { total }) };
}

function isAfter(a: Place, b: Place): boolean {
  return (a[0] - b[0] || a[1] - b[1] || a[2] - b[2]) > 0;
}
