import { computed, type Signal, signal } from "@preact/signals";
import { ApiError } from "../api/client.ts";
import { FateUnknown, ingest } from "../api/jobs.ts";
import type { Diagnostic, Job } from "../api/shapes.ts";
import { mayAskAgain } from "../api/token.ts";
import { counted } from "../wording.ts";
import { type ChosenModel, modelsIn } from "./chosen-files.ts";
import { placeWith } from "./links.ts";
import { go, place } from "./place.ts";
import { modelsOf, project, refreshModels, typedProject } from "./project.ts";
import { shown } from "./shown.ts";

export const PROJECT_PATTERN = "[A-Za-z0-9_\\-]{1,64}";
export const PROJECT_RULE = "1 to 64 letters, digits, _ and -";
const LARGEST_QUOTED_FILE = 5_000_000;

export interface Outcome {
  status: "pending" | "stored" | "skipped" | "failed" | "unknown";
  message: string;
  /** Errors if it failed, and else warnings. `source` is the line of the file. */
  diagnostics?: (Diagnostic & { source?: string })[];
}

export interface Upload {
  name: string;
  outcome: Signal<Outcome>;
}

/** Set while the user is being asked whether a file may replace a model. */
export const replaceQuestion = signal<{
  name: string;
  project: string;
  model: string;
  revision: number;
  changes: string;
  /** Somebody else has stored a revision since the upload began. */
  isOvertaken: boolean;
  answer(mayReplace: boolean): void;
}>();

/** The files of the last drop, and of any earlier one that was still under way then. */
export const uploads = signal<Upload[]>([]);
export const isUploading = computed(() => uploads.value.some(({ outcome }) => outcome.value.status === "pending"));

let queue = Promise.resolve();

/** Uploads the models in the files one after another, to the project that the page names. */
export function uploadFiles(files: readonly File[]): void {
  const target = typedProject.value;
  const isNamed = new RegExp(`^${PROJECT_PATTERN}$`).test(target);
  const first: Outcome = isNamed
    ? { status: "pending", message: "Waiting…" }
    : { status: "failed", message: `Nothing was stored. Name a project first: ${PROJECT_RULE}.` };
  const added = modelsIn(files).map((chosen) => ({ ...chosen, outcome: signal(first) }));
  uploads.value = [...(isUploading.value ? uploads.value : []), ...added];
  if (!isNamed) return;
  mayAskAgain();
  if (target !== project.value) go({ project: target });
  for (const { outcome, ...chosen } of added) {
    queue = queue.then(async () => {
      outcome.value = { status: "pending", message: `Uploading to ${target}…` };
      function onSilence(): void {
        outcome.value = { status: "pending", message: "No answer came. Finding out whether it was stored…" };
      }
      const result = await store(target, chosen, onSilence).catch(refusal);
      outcome.value = { ...result, diagnostics: await withSources(result.diagnostics ?? [], chosen.files) };
    });
  }
}

/**
 * A browser tells a file's name and not its folder, so an edited file cannot be told from another of that name. Every
 * replacement is therefore asked about, and holds only for the revision that the question named.
 */
async function store(
  project_id: string,
  chosen: ChosenModel,
  onSilence: () => void,
  isOvertaken = false,
): Promise<Outcome> {
  const { name, files } = chosen;
  // Only the service can tell which model a file holds.
  const isTried = isOvertaken || (await modelsOf(project_id)).length > 0;
  const trial = isTried ? await ingest(files, { project_id, dry_run: true }, onSilence) : undefined;
  if (trial && trial.status !== "succeeded") return failure(trial);
  if (trial?.identical) return stored("Nothing is new for", project_id, trial);
  if (trial?.revision) {
    const { model, revision } = trial;
    const changes = countsOf(trial);
    const mayReplace = await new Promise<boolean>((answer) => {
      replaceQuestion.value = { name, project: project_id, model, revision, changes, isOvertaken, answer };
    });
    replaceQuestion.value = undefined;
    if (!mayReplace) return { status: "skipped", message: `Nothing was stored. ${model} stays as it was.` };
  }

  const job = await ingest(files, { project_id, if_revision: trial?.revision ?? 0 }, onSilence);
  if (job.error?.code === "revision-conflict") return store(project_id, chosen, onSilence, true);
  return job.status === "succeeded" ? stored(trial?.revision ? "Replaced" : "Added", project_id, job) : failure(job);
}

async function stored(verb: string, target: string, job: Job): Promise<Outcome> {
  // The model is stored, even if the page cannot go to it.
  await open(target, job).catch(() => {});
  const message = `${verb} ${job.model} in ${target}. Revision ${job.revision}: ${countsOf(job)}.`;
  return { status: "stored", message, diagnostics: job.warnings };
}

async function open(target: string, job: Job): Promise<void> {
  const model = (await modelsOf(target)).find(({ name }) => name === job.model);
  await refreshModels();
  if (!model || project.value !== target) return;
  if (model.name !== shown.value?.model.name) return go({ project: target, part: model.root_id });
  const { part, compare, run } = place.value;
  go(placeWith({ part, revision: compare || run ? String(model.revision) : undefined }));
}

function countsOf({ changes }: Job): string {
  const texts = Object.entries(changes ?? {})
    .filter(([, count]) => count > 0)
    .map(
      ([change, count], index) => `${index === 0 ? counted(count, "record") : count.toLocaleString("en")} ${change}`,
    );
  return texts.join(", ") || "no records";
}

function failure({ status, error }: Job): Outcome {
  return { status: "failed", message: `Nothing was stored. ${error?.message ?? `The job ended as ${status}.`}` };
}

function refusal(thrown: Error): Outcome {
  if (thrown instanceof FateUnknown)
    return { status: "unknown", message: `${thrown.message} It may have been stored. Upload it again to find out.` };
  const isInvalid = thrown instanceof ApiError && thrown.code === "invalid-model";
  return isInvalid
    ? { status: "failed", message: "Nothing was stored.", diagnostics: thrown.errors.map(placed) }
    : { status: "failed", message: `Nothing was stored. ${thrown.message}` };
}

/** A file of no known format is wrong as a whole, and not at its first line. */
function placed(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.code === "unknown-format" ? { ...diagnostic, line: undefined } : diagnostic;
}

async function withSources(diagnostics: readonly Diagnostic[], files: File[]): Promise<Outcome["diagnostics"]> {
  const lines = new Map<string | undefined, string[]>();
  for (const name of new Set(diagnostics.map(({ file }) => file))) {
    const file = files.length === 1 ? files[0] : files.find((each) => each.name === name);
    const isQuoted = file && file.size < LARGEST_QUOTED_FILE && !file.name.endsWith(".gz");
    if (isQuoted) lines.set(name, (await file.text().catch(() => "")).split(/\r\n?|\n/));
  }
  return diagnostics.map((each) => ({ ...each, source: lines.get(each.file)?.[(each.line ?? 0) - 1]?.trim() }));
}

/** It has something to mend, which the user may go and look at other parts for. */
function needsAttention({ outcome }: Upload): boolean {
  const { status, diagnostics = [] } = outcome.value;
  return status === "failed" || status === "unknown" || diagnostics.length > 0;
}

// Good news goes when the user moves on. The rest stays until it is dismissed, or until the next upload.
const whereabouts = computed(() => JSON.stringify([project.value, place.value.part]));
whereabouts.subscribe(() => {
  if (!isUploading.value) uploads.value = uploads.value.filter(needsAttention);
});
