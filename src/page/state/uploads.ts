import { computed, type Signal, signal } from "@preact/signals";
import { ApiError } from "../api/client.ts";
import { ingest } from "../api/jobs.ts";
import type { Diagnostic, Job, Model } from "../api/shapes.ts";
import { mayAskAgain } from "../api/token.ts";
import { counted } from "../wording.ts";
import { placeWith } from "./links.ts";
import { go, place } from "./place.ts";
import { modelsOf, project, refreshModels, typedProject } from "./project.ts";
import { shown } from "./shown.ts";

export const PROJECT_PATTERN = "[A-Za-z0-9_\\-]{1,64}";
export const PROJECT_RULE = "1 to 64 letters, digits, _ and -";
const LARGEST_QUOTED_FILE = 5_000_000;

export interface Outcome {
  status: "pending" | "stored" | "skipped" | "failed";
  message: string;
  /** Errors if it failed, and else warnings. `source` is the line of the file. */
  diagnostics?: (Diagnostic & { source?: string })[];
}

export interface Upload {
  file: File;
  outcome: Signal<Outcome>;
}

/** Set while the user is being asked whether a file may replace a model. */
export const replaceQuestion = signal<{
  file: File;
  project: string;
  model: Model;
  changes: string;
  answer(mayReplace: boolean): void;
}>();

/** The files of the last drop, and of any earlier one that was still under way then. */
export const uploads = signal<Upload[]>([]);
export const isUploading = computed(() => uploads.value.some(({ outcome }) => outcome.value.status === "pending"));

/** The revision that each file last wrote from this tab. While that is the latest, an edit needs no question. */
const written = new Map<string, number | null>();
let queue = Promise.resolve();

/** Uploads the files one after another, to the project that the page names. */
export function uploadFiles(files: readonly File[]): void {
  const target = typedProject.value;
  const isNamed = new RegExp(`^${PROJECT_PATTERN}$`).test(target);
  const first: Outcome = isNamed
    ? { status: "pending", message: "Waiting…" }
    : { status: "failed", message: `Nothing was stored. Name a project first: ${PROJECT_RULE}.` };
  const added = files.map((file) => ({ file, outcome: signal(first) }));
  uploads.value = [...(isUploading.value ? uploads.value : []), ...added];
  if (!isNamed) return;
  mayAskAgain();
  if (target !== project.value) go({ project: target });
  for (const { file, outcome } of added) {
    queue = queue.then(async () => {
      outcome.value = { status: "pending", message: `Uploading to ${target}…` };
      const result = await store(target, file).catch(refusal);
      outcome.value = { ...result, diagnostics: await withSources(result.diagnostics ?? [], file) };
    });
  }
}

async function store(target: string, file: File): Promise<Outcome> {
  const models = await modelsOf(target);
  const keyOf = ({ model }: Job): string => JSON.stringify([target, model, file.name]);
  // Only the service can tell which model a file holds.
  const trial = models.length > 0 ? await ingest(target, file, true) : undefined;
  if (trial && trial.status !== "succeeded") return failure(trial);
  const old = models.find(({ name }) => name === trial?.model);
  if (trial && old && written.get(keyOf(trial)) !== old.revision) {
    const mayReplace = await new Promise<boolean>((answer) => {
      replaceQuestion.value = { file, project: target, model: old, changes: countsOf(trial), answer };
    });
    replaceQuestion.value = undefined;
    if (!mayReplace) return { status: "skipped", message: `Nothing was stored. ${old.name} stays as it was.` };
  }

  const job = await ingest(target, file, false);
  if (job.status !== "succeeded") return failure(job);
  written.set(keyOf(job), job.revision);
  // The model is stored, even if the page cannot go to it.
  await open(target, job).catch(() => {});
  const verb = !old ? "Added" : job.revision === old.revision ? "Nothing is new for" : "Replaced";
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
  const isInvalid = thrown instanceof ApiError && thrown.code === "invalid-model";
  return isInvalid
    ? { status: "failed", message: "Nothing was stored.", diagnostics: thrown.errors.map(placed) }
    : { status: "failed", message: thrown.message };
}

/** A file of no known format is wrong as a whole, and not at its first line. */
function placed(diagnostic: Diagnostic): Diagnostic {
  return diagnostic.code === "unknown-format" ? { ...diagnostic, line: undefined } : diagnostic;
}

async function withSources(diagnostics: readonly Diagnostic[], file: File): Promise<Outcome["diagnostics"]> {
  const isQuoted = diagnostics.length > 0 && file.size < LARGEST_QUOTED_FILE && !file.name.endsWith(".gz");
  const lines = isQuoted ? (await file.text().catch(() => "")).split(/\r\n?|\n/) : [];
  return diagnostics.map((each) => ({ ...each, source: lines[(each.line ?? 0) - 1]?.trim() }));
}

// A report is about the place where it appeared, so it goes when the user moves on.
const whereabouts = computed(() => JSON.stringify([project.value, place.value.part]));
whereabouts.subscribe(() => {
  if (!isUploading.value) uploads.value = [];
});
