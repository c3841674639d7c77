import { expect, it } from "vitest";
import { placeIn } from "../../src/queries/pages.ts";
import { streamedPage } from "../../src/queries/streamed-page.ts";

const BATCHES = [[1, 2, 3], [], [4], [5, 6, 7, 8], [9]];

/** Each page's entries, and the numbers of the batches that were made for it. */
async function pagesOf(paging, rankOf?) {
  const pages = [];
  for (let next = ""; next !== null; ) {
    const made = [];
    async function* batchesFrom(first) {
      for (let number = first; number < BATCHES.length; number++) yield made.push(number) && BATCHES[number];
    }
    const page = await streamedPage("entries", { ...paging, cursor: placeIn(next) }, batchesFrom, rankOf);
    pages.push({ ...page, made });
    next = page.next;
  }
  return pages;
}

it("makes no batch before a page's own", async () => {
  expect(await pagesOf({ limit: 4 })).toMatchObject([
    { entries: [1, 2, 3, 4], made: [0, 1, 2, 3] },
    { entries: [5, 6, 7, 8], made: [2, 3, 4] },
    { entries: [9], made: [3, 4] },
  ]);
});

it.each([1, 2, 3, 9])("ranks and counts the whole list, in pages of %i", async (limit) => {
  const pages = await pagesOf({ limit, total: true }, (entry) => (entry % 3 === 0 ? 0 : 2));
  expect(pages.flatMap(({ entries }) => entries)).toEqual([3, 6, 9, 1, 2, 4, 5, 7, 8]);
  expect(pages.map(({ total }) => total)).toEqual(Array(Math.ceil(9 / limit)).fill(9));
});
