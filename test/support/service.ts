import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAIN } from "./paths.ts";
import { cleanEnvironment, NODE_FLAGS } from "./run-cli.ts";

export { cleanEnvironment, runCli, spawnCli } from "./run-cli.ts";

export function settingsFor({ uri, username, password, database }) {
  return { NEO4J_URI: uri, NEO4J_USERNAME: username, NEO4J_PASSWORD: password, NEO4J_DATABASE: database };
}

/** Starts the built service as a process. `ready` gives its address. */
export function spawnService(settings, { main = MAIN, args = [], ownsGroup = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "behavior-log-"));
  const logFile = openSync(join(folder, "log"), "w");
  const env = cleanEnvironment({ PORT: "0", ...settings });
  const child = spawn(process.execPath, [...NODE_FLAGS, main, "serve", ...args], {
    env,
    stdio: ["ignore", "pipe", logFile],
    detached: ownsGroup,
  });
  closeSync(logFile);
  let output = "";
  let finalLog: string | undefined;
  const log = () => finalLog ?? readFileSync(join(folder, "log"), "utf8");
  const exited = once(child, "close").then(([code]) => {
    finalLog = log();
    rmSync(folder, { recursive: true });
    return code;
  });
  const ready = new Promise((resolve, reject) => {
    child.stdout.on("data", (chunk) => {
      output += chunk;
      const url = /ready at (\S+)\n/.exec(output)?.[1];
      if (url) resolve(url);
    });
    exited.then(() => reject(new Error(`The service ended:\n${log()}`)));
  });
  ready.catch(() => {});
  const signal = (name) => child.kill(name);
  const stop = (name = "SIGTERM") => {
    signal("SIGCONT");
    signal(name);
    return exited;
  };
  return { pid: child.pid, ready, exited, log, output: () => output, signal, stop };
}

export async function startService(settings, options?) {
  const service = spawnService(settings, options);
  return { ...service, url: await service.ready };
}

export function newProjectId() {
  return `t-${randomBytes(6).toString("hex")}`;
}

/** The API of one project, by default a new one. */
export function client(url, project = newProjectId(), headers = {}) {
  async function send(method, path, query = {}, init = {}) {
    const search = new URLSearchParams({ project_id: project, ...query });
    const response = await fetch(`${url}/systems-model${path}?${search}`, {
      method,
      ...init,
      headers: { ...headers, ...init.headers },
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }
  async function read(path, query?) {
    const { status, body, text } = await send("GET", path, query);
    if (status !== 200) throw new Error(`GET ${path} gave ${status}: ${text}`);
    return body;
  }
  const upload = (model, query = {}, init = {}) => {
    const isRaw = typeof model === "string" || model instanceof Uint8Array || model instanceof FormData;
    return send("POST", "/ingest-jobs", query, { body: isRaw ? model : JSON.stringify(model), ...init });
  };
  return {
    project,
    send,
    read,
    upload,
    /** Uploads and waits. Throws unless the job succeeds. */
    async ingest(model, query = {}) {
      const { body, text } = await upload(model, { wait: true, ...query });
      if (body?.status !== "succeeded") throw new Error(`The upload did not succeed: ${text}`);
      return body;
    },
    job: (id, query?) => read(`/ingest-jobs/${id}`, query),
    stateView: (view_id, query = {}) => read("/state-view", { view_id, ...query }),
    actionView: (view_id, query = {}) => read("/action-view", { view_id, ...query }),
  };
}
