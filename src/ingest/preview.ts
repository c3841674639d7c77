// While a reader checks and stores an upload, the writer has nothing to do for it. So the reader sends it the new types
// and the outline, and the writer has them walked and parsed when the job comes. They go by their content hashes, so a
// preview that is late or for no job does no harm.

import { LRUCache } from "lru-cache";
import { isError } from "../model/diagnostic.ts";
import { decodeType } from "../model/encoding.ts";
import { type Template, walkType } from "../walker/walk-type.ts";
import type { CheckedType } from "./check-type.ts";
import { expectOutline } from "./load-outline.ts";

type HashedText = [hash: string, text: string];

export type Preview = { types: HashedText[] } | { outline: HashedText };

/** Of one upload's types. Walked, they take about ten times as many bytes. */
const MOST_CHARACTERS = 2_500_000;
/** Walking so many holds up other jobs for a few milliseconds. */
const CHARACTERS_A_PREVIEW = 50_000;

/** The reader's side. Uploads are checked one at a time, each between a `begin` and perhaps an `end`. */
export function previewer(send: (preview: Preview) => void) {
  let types: HashedText[] = [];
  let unsent = 0;
  let room = 0;
  function flush(): void {
    if (types.length > 0) send({ types });
    types = [];
    unsent = 0;
  }
  return {
    begin(): void {
      room = MOST_CHARACTERS;
    },
    add({ summary: { hash, text, diagnostics }, readDiagnostics }: CheckedType): void {
      if (text.length > room || diagnostics.some(isError) || readDiagnostics.some(isError)) return;
      types.push([hash, text]);
      room -= text.length;
      unsent += text.length;
      if (unsent >= CHARACTERS_A_PREVIEW) flush();
    },
    end(outline: HashedText): void {
      flush();
      send({ outline });
    },
  };
}

const templates = new LRUCache<string, Template>({ maxSize: MOST_CHARACTERS });

/** The writer's side. */
export function workAhead(preview: Preview): void {
  if ("outline" in preview) expectOutline(...preview.outline);
  else for (const [hash, text] of preview.types) templates.set(hash, walkType(decodeType(text)), { size: text.length });
}

/** A type that was walked ahead. Each is given once, so that its memory is free when its job has passed it. */
export function takeTemplate(hash: string): Template | undefined {
  const template = templates.get(hash);
  templates.delete(hash);
  return template;
}
