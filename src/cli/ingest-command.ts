import { randomUUID } from "node:crypto";
import { basename, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import pRetry from "p-retry";
import type { ModelFile } from "../formats/read-files.ts";
import { hasEnded, type Job } from "../jobs/job.ts";
import { count, countFindings } from "../model/count.ts";
import { countListed, type ListedDiagnostic } from "../model/diagnostic.ts";
import { AnswerLost, type ClientOptions, call, Refused } from "./client.ts";
import { describeChange } from "./describe-change.ts";
import { CommandFailure, EXIT } from "./exit.ts";
import { type LoadedTarget, loadTarget, type TargetOptions } from "./load-target.ts";
import { tellOfNeighbors } from "./sysml-target.ts";
import { print, tell, tellDiagnostics } from "./terminal.ts";

export interface IngestOptions extends ClientOptions, TargetOptions {
  dryRun?: boolean;
  force?: boolean;
  watch?: boolean;
  ifRevision?: number;
}

/** `path` is where a file of a folder is on this machine. */
type SentFile = ModelFile & { path?: string };

const PROGRESS_MS = 2000;
const SMALLEST_TO_COMPRESS = 64 * 1024;
/** An accepted job outlives a restart of the service or of Neo4j, so the command waits through one. */
const PATIENCE_MS = 120_000;

export async function ingestCommand(target: string, options: IngestOptions): Promise<void> {
  let { ifRevision } = options;
  async function once(loading?: Promise<LoadedTarget>): Promise<void> {
    const { revision } = await ingest(target, { ...options, ifRevision, loading });
    // The next save may replace what this one has stored, and nothing else.
    if (ifRevision !== undefined) ifRevision = revision ?? 0;
  }
  await (options.watch ? (await import("./watch-target.ts")).watchTarget(target, options, once) : once());
}

async function ingest(target: string, options: IngestOptions): Promise<Job> {
  const started = Date.now();
  let stage = `Reading ${target}`;
  const progress = setInterval(() => tell(`${stage} (${Math.round((Date.now() - started) / 1000)} s)`), PROGRESS_MS);
  try {
    const loaded = await (options.loading ?? loadTarget(target, options));
    const files = filesToSend(loaded);
    const length = files.reduce((sum, { content }) => sum + content.length, 0);
    stage = `Uploading ${count(length, "byte")}`;
    const accepted = await upload(files, loaded, options);
    stage = `Waiting for job ${accepted.id}`;
    const job = await follow(accepted, options);

    tellDiagnostics("warning", withPaths(job.warnings, files), loaded.fileName);
    tellOfNeighbors(loaded, job.warnings);
    if (job.status !== "succeeded")
      throw new CommandFailure(
        job.error?.code === "disk-full" ? "unavailable" : "model",
        `Job ${job.id} ${job.status}. ${job.error?.message ?? ""}`,
      );
    for (const change of job.change_list ?? []) print(describeChange(change));
    const { created = 0, updated = 0, deleted = 0 } = job.changes ?? {};
    const unlisted = job.change_list ? created + updated + deleted - job.change_list.length : 0;
    if (unlisted > 0) print(`… and ${count(unlisted, "more change")}`);
    print(summarize(job));
    if (job.findings && job.findings.error + job.findings.warning > 0)
      tell(
        `Findings of each part by itself: ${countFindings(job.findings)}. \`behavior-projector check\` lists them, and also judges the rules.`,
      );
    return job;
  } finally {
    clearInterval(progress);
  }
}

/** The service learns no more of this machine's paths than the name of the model's file or folder. */
function filesToSend({ source, fileName = "bundle.json" }: LoadedTarget): SentFile[] {
  if (!Array.isArray(source)) return [{ name: basename(fileName), content: source }];
  return source.map(({ name, content }) => ({
    name: [basename(fileName), ...relative(fileName, name).split(sep)].join("/"),
    path: name,
    content,
  }));
}

function withPaths(diagnostics: readonly ListedDiagnostic[], files: readonly SentFile[]): ListedDiagnostic[] {
  const paths = new Map<string | undefined, string | undefined>(files.map(({ name, path }) => [name, path]));
  return diagnostics.map((each) => ({ ...each, file: paths.get(each.file) ?? each.file }));
}

async function upload(files: readonly SentFile[], loaded: LoadedTarget, options: IngestOptions): Promise<Job> {
  const body = new FormData();
  for (const { name, content } of files) {
    const packed = content.length < SMALLEST_TO_COMPRESS ? content : await promisify(gzip)(content, { level: 1 });
    body.append("file", new Blob([packed]), name);
  }
  const parameters = {
    name: options.name,
    root: loaded.root,
    input_format: options.inputFormat,
    skip_bad_blocks: options.skipBadBlocks,
    dry_run: options.dryRun,
    force: options.force,
    if_revision: options.ifRevision,
  };
  const init = { method: "POST", body, headers: { "Idempotency-Key": randomUUID() } };
  const send = (): Promise<string> => whileBusy(() => call(options, "/ingest-jobs", parameters, init));
  try {
    return JSON.parse(
      await send().catch((thrown) => (thrown instanceof AnswerLost ? findOut(send) : Promise.reject(thrown))),
    );
  } catch (thrown) {
    if (!(thrown instanceof Refused) || thrown.problem.code !== "invalid-model") throw thrown;
    const { errors = [], warnings = [] } = thrown.problem;
    tellDiagnostics("warning", withPaths(warnings, files), loaded.fileName);
    tellDiagnostics("error", withPaths(errors, files), loaded.fileName);
    tellOfNeighbors(loaded, [...errors, ...warnings]);
    throw new CommandFailure("model", `The model has ${count(countListed(errors), "error")}. Nothing was stored.`);
  }
}

/** Sends again an upload that got no answer. Its key makes the service answer with the job that it may have made. */
function findOut(send: () => Promise<string>): Promise<string> {
  tell("No answer came. Finding out whether the model was stored.");
  return throughOutage(send).catch((thrown) => {
    if (!isOutage(thrown)) throw thrown;
    throw new CommandFailure(
      "unavailable",
      `${thrown.message} The model may have been stored. It is safe to try again.`,
    );
  });
}

function isOutage(thrown: unknown): boolean {
  return (thrown as CommandFailure).exitCode === EXIT.unavailable;
}

function throughOutage(ask: () => Promise<string>): Promise<string> {
  return pRetry(ask, {
    retries: Number.POSITIVE_INFINITY,
    maxRetryTime: PATIENCE_MS,
    minTimeout: 1000,
    factor: 1,
    shouldRetry: ({ error }) => isOutage(error),
  });
}

/** Asks again while the service is too busy. The pauses vary, so that those who were refused together do not return together. */
function whileBusy(ask: () => Promise<string>): Promise<string> {
  const deadline = Date.now() + PATIENCE_MS;
  return pRetry(ask, {
    retries: Number.POSITIVE_INFINITY,
    // The service says how long to pause.
    minTimeout: 0,
    async onFailedAttempt({ error }) {
      const seconds = error instanceof Refused && error.problem.status === 429 && error.retryAfter;
      if (!seconds || Date.now() + seconds * 1000 > deadline) throw error;
      tell(`The service is busy. Trying again in ${count(seconds, "second")} or so.`);
      await sleep(seconds * 1000 * (1 + Math.random()));
    },
  });
}

async function follow(accepted: Job, options: IngestOptions): Promise<Job> {
  const ask = (): Promise<string> => throughOutage(() => call(options, `/ingest-jobs/${accepted.id}`, { wait: true }));
  try {
    let job = accepted;
    while (!hasEnded(job.status)) job = JSON.parse(await ask());
    return job;
  } catch (thrown) {
    if (!isOutage(thrown)) throw thrown;
    const message = `Job ${accepted.id} was accepted and will run, but the service no longer answers.`;
    throw new CommandFailure("unavailable", message);
  }
}

function summarize({ model, revision, changes, dry_run }: Job): string {
  const counts = (["created", "updated", "deleted", "unchanged"] as const)
    .map((key) => `${changes?.[key]} ${key}`)
    .join(", ");
  return `${model}: ${dry_run ? "dry run, nothing written" : `revision ${revision}`}: ${counts}`;
}
