import type { Logger } from "pino";
import { RequestError } from "../../model/request-error.ts";
import type { Body } from "../../queries/body-cache.ts";
import type { Queries, QuestionName } from "../../queries/questions.ts";
import { LimitedPool, OverLimit, type PoolOptions } from "./limited-pool.ts";
import type { ThreadSettings } from "./thread-settings.ts";

export interface QueryLimits {
  threads: number;
  seconds: number;
  heapMiB: number;
  /** What a question that explores may take beyond `seconds`. Its search then stops by itself, and answers. */
  exploreSeconds: number;
}

export interface QueryTask {
  name: QuestionName;
  question: unknown;
}

/** An error loses its class between threads, so one that the caller is to see crosses as a value. */
export type QueryResult = { fallbacks: number } & (
  | { body: Body }
  | { error: Pick<RequestError, "code" | "message" | "details"> }
);

const ADVICE: Record<QuestionName, string> = {
  lookup: "Split the model into smaller ones.",
  view: "Choose a part further down or a smaller `depth`.",
  writing: "Choose a part further down or a smaller `depth`, or run `behavior-projector export`.",
  findings: "Choose a part further down or a smaller `limit`, or run `behavior-projector check`.",
  rules: "Choose a part further down or a smaller `limit`, or run `behavior-projector check`.",
  acrossParts: "Run `behavior-projector check`.",
  reach: "Send a smaller `max_configurations`, or run `behavior-projector reach`.",
  simulate: "Send fewer steps, and go on from the answer's `final`.",
  scenarios: "Choose a part further down or a smaller `limit`.",
  runView: "Draw fewer steps, or run `behavior-projector draw`.",
  replay: "Send fewer steps, and go on from the answer's `final`.",
  table: "Choose a part further down, or run `behavior-projector table`.",
  diff: "Run `behavior-projector diff`.",
  changes: "Choose closer revisions or a smaller `limit`.",
};

/** Whether it may search, for as long as the limits allow. */
function explores(name: QuestionName, question: object): boolean {
  if (name === "table") return "kind" in question && ["faults", "requirements"].includes(String(question.kind));
  return (
    name === "acrossParts" || name === "reach" || name === "diff" || ("rule" in question && question.rule !== undefined)
  );
}

/** The threads that answer questions. `onFallback` is told of the parts that they walked from the stored bundle. */
export function createQueryPool(
  settings: ThreadSettings,
  limits: QueryLimits,
  log: Logger,
  onFallback: (parts: number) => void,
): Pick<Queries, "ask"> & { close(): Promise<void> } {
  const options: PoolOptions = {
    ...limits,
    file: new URL("./query-thread.js", import.meta.url),
    workerData: settings,
    onError: (err) => log.error({ err }, "worker thread failed"),
  };
  const pool = new LimitedPool(options);
  // Even a cached answer may need a lookup, which therefore waits behind no search.
  const lookupPool = new LimitedPool({ ...options, threads: 1 });
  const needs = {
    time: `took more than ${limits.seconds} s (QUERY_SECONDS)`,
    memory: `does not fit in ${limits.heapMiB} MiB of memory (QUERY_MEMORY_MIB)`,
  };

  return {
    async ask(name, question, signal) {
      const moreSeconds = explores(name, question) ? limits.exploreSeconds : 0;
      const result = await (name === "lookup" ? lookupPool : pool)
        .run<QueryResult>({ name, question } satisfies QueryTask, { project: question.project, signal }, moreSeconds)
        .catch((thrown) => {
          if (!(thrown instanceof OverLimit)) throw thrown;
          throw new RequestError("query-too-large", `The answer ${needs[thrown.limit]}. ${ADVICE[name]}`);
        });
      onFallback(result.fallbacks);
      if ("error" in result) throw new RequestError(result.error.code, result.error.message, result.error.details);
      // A Buffer arrives as a bare Uint8Array.
      return { ...result.body, bytes: Buffer.from(result.body.bytes.buffer) };
    },
    async close() {
      await Promise.all([pool.close(), lookupPool.close()]);
    },
  };
}
