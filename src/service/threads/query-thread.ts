import { move, transferableSymbol, valueSymbol } from "piscina";
import { toBody } from "../../queries/body-cache.ts";
import { explainError } from "../../queries/explain-error.ts";
import { QUESTIONS } from "../../queries/questions.ts";
import { Snapshots } from "../../queries/snapshots.ts";
import type { QueryResult, QueryTask } from "./query-pool.ts";
import { releaseMemoryAfterTask } from "./release-memory.ts";
import { database, log } from "./thread-context.ts";

let fallbacks = 0;
const snapshots = new Snapshots(database, log, (parts) => {
  fallbacks += parts;
});

export default async function answer({ name, question }: QueryTask): Promise<unknown> {
  fallbacks = 0;
  try {
    const body = toBody(await QUESTIONS[name]({ database, snapshots }, question as never));
    const result: QueryResult = { fallbacks, body };
    // Handed over and not copied: a copy of a large body would hold up the thread that serves HTTP.
    return move({ [transferableSymbol]: [body.bytes.buffer], [valueSymbol]: result } as never);
  } catch (thrown) {
    const explained = explainError(thrown);
    if (!explained) throw thrown;
    if (explained !== thrown) log.warn({ err: thrown }, "question not answered");
    const { code, message, details } = explained;
    return { fallbacks, error: { code, message, details } } satisfies QueryResult;
  } finally {
    releaseMemoryAfterTask();
  }
}

/** Being called has started the thread. */
export function standBy(): void {}
