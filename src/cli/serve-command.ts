import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { setFlagsFromString } from "node:v8";
import { PACKAGE_ROOT } from "../service/package-info.ts";
import { readSettings } from "../service/settings.ts";
import { type Service, startService } from "../service/start-service.ts";
import { projectIdSchema } from "../store/project-id.ts";
import { print, printText, tell } from "./terminal.ts";

const DEMO = projectIdSchema.parse("demo");
/** By the names of their models. */
const EXAMPLES = { BackupPower: "examples/backup-power.yaml", PumpStation: "examples/pump-station.yaml" };

const HEAP_FLAGS = [
  // By default V8 lets each thread's heap grow to four times what is live.
  "--heap-growing-percent=80",
  // V8 would take the rows of queries for long-lived, and each would keep its strings until a full collection.
  "--no-allocation-site-pretenuring",
  // Little survives a young collection here, and its helper threads would wait for cores that are busy.
  "--no-parallel-scavenge",
];

/** Runs the service until a signal stops it. `flags` are settings by their own names. */
export async function serveCommand(flags: Record<string, string | undefined>, withExample: boolean): Promise<void> {
  const settings = readSettings(process.env, flags);
  for (const flag of HEAP_FLAGS) setFlagsFromString(flag);
  // Standard error may be a file on a disk that is full, which the service outlasts.
  process.stderr.on("error", () => {});
  const stopping = new AbortController();
  const stopped = once(stopping.signal, "abort");
  // A second signal changes nothing: npm passes on the one that the terminal has already sent.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stopping.abort());

  const service = await startService(settings, { progress: tell, signal: stopping.signal }).catch((thrown) => {
    if (!stopping.signal.aborted) throw thrown;
  });
  if (!service) return;
  try {
    // A server that the user named may be a real one, which is no place for an example.
    const hasExample = withExample && !settings.NEO4J_URI && (await loadExamples(service));
    print(`behavior-projector is ready at ${service.url}`);
    if (hasExample) printExample(service.url);
    await stopped;
    tell("Stopping");
  } finally {
    await service.stop();
  }
}

async function loadExamples(service: Service): Promise<boolean> {
  for (const [model, file] of Object.entries(EXAMPLES)) if (!(await loadExample(service, model, file))) return false;
  return true;
}

/** A model of the example's name may hold the user's edits, so it is left alone. */
async function loadExample({ jobs, ingest, hasModel }: Service, model: string, file: string): Promise<boolean> {
  if (await hasModel(DEMO, model)) return true;
  tell(`Loading the example ${model}`);
  const acceptance = await ingest.upload({
    project: DEMO,
    bytes: await readFile(new URL(file, PACKAGE_ROOT)),
    dry_run: false,
    force: false,
  });
  const isLoaded =
    acceptance.outcome === "queued" &&
    (await jobs.wait(DEMO, acceptance.job, AbortSignal.timeout(60_000))).status === "succeeded";
  if (!isLoaded) tell("The example could not be loaded under the present settings.");
  return isLoaded;
}

function printExample(url: string): void {
  const api = `${url}/systems-model`;
  printText(`
The examples are in the project "${DEMO}":
  diagrams     ${url}/?project=${DEMO}
  a run        ${url}/?project=${DEMO}&part=BackupPower&panel=run
  parts        ${api}/parts?project_id=${DEMO}
  state view   ${api}/state-view?project_id=${DEMO}&view_id=PumpStation.duty_pump
  action view  ${api}/action-view?project_id=${DEMO}&view_id=PumpStation

Upload your own, from another terminal:
  npx behavior-projector ingest model.py:Root --project ${DEMO} --url ${url}
`);
}
