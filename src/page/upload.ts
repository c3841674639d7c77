import { type Problem, Refused, read } from "./client.ts";
import { byId, fill, make } from "./dom.ts";

interface Job {
  id: string;
  model: string;
  status: string;
  revision: number | null;
  changes: Record<string, number> | null;
  warnings: Problem[];
  error: Problem | null;
}

const POLL_MS = 250;

function problemList(severity: string, problems: readonly Problem[], lines: readonly string[]): HTMLElement {
  const rows = problems.map(({ message, path, line, column }) => {
    const where = line === undefined ? path : `line ${line}, column ${column}`;
    const source = lines[(line ?? 0) - 1]?.trim().slice(0, 120);
    return make(
      "li",
      {},
      make("strong", { className: severity }, `${severity} `),
      where && `${where}: `,
      message,
      ...(source ? [make("br"), make("code", {}, source)] : []),
    );
  });
  return make("ul", {}, ...rows);
}

/** Uploads the file and shows its job until it ends. Returns the model's name if it succeeded. */
export async function upload(project_id: string, file: File): Promise<string | undefined> {
  const show = (status: string, ...more: Node[]): void =>
    fill(byId("upload"), make("h3", {}, file.name), make("p", {}, status), ...more);
  const sourceLines = async (): Promise<string[]> =>
    file.size < 5e6 && !file.name.endsWith(".gz") ? (await file.text()).split(/\r\n?|\n/) : [];
  try {
    show("Uploading…");
    const body = new FormData();
    body.set("file", file);
    let job = await read<Job>("/ingest-jobs", { project_id }, { method: "POST", body });
    while (["queued", "running", "cancelling"].includes(job.status)) {
      show(`The job is ${job.status}…`);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      // An accepted job outlives an outage, so it is waited for through one.
      job = await read<Job>(`/ingest-jobs/${job.id}`, { project_id }).catch((thrown) =>
        thrown.status < 500 ? Promise.reject(thrown) : job,
      );
    }
    const counts = Object.entries(job.changes ?? {}).map(([change, count]) => `${count} ${change}`);
    const status =
      job.status === "succeeded"
        ? `Revision ${job.revision}: ${counts.join(", ")}.`
        : `The job ended as ${job.status}. ${job.error?.message ?? ""}`;
    show(status, problemList("warning", job.warnings, await sourceLines()));
    return job.status === "succeeded" ? job.model : undefined;
  } catch (thrown) {
    const errors = thrown instanceof Refused && thrown.status === 422 ? thrown.errors : [];
    show(
      errors.length > 0 ? "Nothing was stored." : (thrown as Error).message,
      problemList("error", errors, await sourceLines()),
    );
    return undefined;
  }
}

/** Calls `onFile` for a file that is dropped anywhere on the page, or chosen with the button. */
export function enableUploads(onFile: (file: File) => Promise<void>): void {
  const input = byId<HTMLInputElement>("file");
  const take = async (files: File[]): Promise<void> => {
    for (const file of files) await onFile(file);
  };
  byId("choose-file").onclick = () => input.click();
  input.onchange = () => {
    void take([...(input.files ?? [])]);
    // Choosing the same file again, after an edit, must count as a change.
    input.value = "";
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") void take([...(event.dataTransfer?.files ?? [])]);
    });
  }
}
