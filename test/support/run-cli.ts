import { execFile, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { SETTINGS } from "../../src/service/settings.ts";
import { MAIN, PYTHON, ROOT } from "./paths.ts";

/** The flag that `vitest.config.ts` gives its workers. The benchmark, which starts services too, has none. */
export const NODE_FLAGS = process.execArgv.filter((flag) => flag.startsWith("--interrupt-budget"));

const MARK = randomUUID();
const idleRunners = [];

/** This process's environment, less any setting that could point a test at something real. */
export function cleanEnvironment(extra = {}) {
  const isOurs = (name) => name in SETTINGS.shape || /^(API_TOKEN|BEHAVIOR_PROJECTOR_)/.test(name);
  return { ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name))), ...extra };
}

/** Runs the built command line to its end, in a process of its own. */
export function spawnCli(args, { env = {}, cwd = ROOT, main = MAIN } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: cleanEnvironment({ PYTHON, ...env }), maxBuffer: 1 << 28 };
    execFile(process.execPath, [...NODE_FLAGS, main, ...args], options, (failure, stdout, stderr) =>
      resolve({ code: failure?.code ?? 0, stdout, stderr }),
    );
  });
}

/** The same in a process that has run other commands. A process reads its environment once, so `env` gets a new one. */
export async function runCli(args, { env = undefined, cwd = ROOT } = {}) {
  if (env) return spawnCli(args, { env, cwd });
  const runner = idleRunners.pop() ?? startRunner();
  setAwaited(runner, true);
  runner.send({ args, cwd });
  const [out, err] = await Promise.all([readToMark(runner.stdout, /^\d+\n/), readToMark(runner.stderr, /^/)]);
  if (out.after === undefined) return { code: await runner.closed, stdout: out.text, stderr: err.text };
  setAwaited(runner, false);
  idleRunners.push(runner);
  return { code: Number(out.after), stdout: out.text, stderr: err.text };
}

function startRunner() {
  const runner = fork(join(ROOT, "test/support/command-runner.mjs"), [MAIN, MARK], {
    env: cleanEnvironment({ PYTHON }),
    execArgv: NODE_FLAGS,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  for (const stream of [runner.stdout, runner.stderr]) stream.setEncoding("utf8");
  return Object.assign(runner, { closed: new Promise((resolve) => runner.on("close", resolve)) });
}

/** An idle runner keeps nobody waiting, and ends when this process does. */
function setAwaited(runner, isAwaited) {
  for (const handle of [runner, runner.channel, runner.stdout, runner.stderr]) handle[isAwaited ? "ref" : "unref"]();
}

/** The text before the mark, and what fits `trailer` after it. A command that crashes its runner writes no mark. */
async function readToMark(stream, trailer) {
  let read = "";
  for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
    read += chunk;
    const [text, after] = read.split(MARK);
    if (after !== undefined && trailer.test(after)) return { text, after };
  }
  return { text: read };
}
