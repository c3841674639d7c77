import programs from "node:child_process";
import fs from "node:fs";
import Module, { type InitializeHook, isBuiltin, type ResolveHook, register, syncBuiltinESMExports } from "node:module";
import { dirname, isAbsolute, resolve as resolvePath, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { CopyRequest } from "./answer-requests.ts";

// Runs in the process that imports the old version of an XState module, and has the command's own process take each file
// from the commit before it is read. Node runs hooks for `import` in another thread, which loads this file again.

const READERS = ["access", "createReadStream", "exists", "lstat", "open", "readFile", "readlink", "realpath", "stat"];
const LISTERS = ["opendir", "readdir"];

/** Each thread has its own descriptor, so that it gets its own answers. */
let channel = 0;
const answers = new Map<string, string>();

function ask(...request: CopyRequest): string {
  const line = `${JSON.stringify(request)}\n`;
  const known = answers.get(line);
  if (known !== undefined) return known;
  fs.writeSync(channel, line);
  const buffer = Buffer.alloc(1 << 16);
  let length = 0;
  while (buffer[length - 1] !== 0x0a) {
    const read = fs.readSync(channel, buffer, length, buffer.length - length, null);
    if (read === 0) process.exit(1);
    length += read;
  }
  const answer = JSON.parse(buffer.toString("utf8", 0, length)) as string;
  answers.set(line, answer);
  return answer;
}

function watchFiles(): void {
  function taken(name: string, path: unknown, options?: { recursive?: boolean }): unknown {
    const text = path instanceof URL ? fileURLToPath(path) : Buffer.isBuffer(path) ? String(path) : path;
    if (typeof text !== "string") return path;
    const how = LISTERS.includes(name) ? (options?.recursive ? "all" : "list") : "read";
    const answer = ask(how, resolvePath(text));
    return answer === resolvePath(text) ? path : answer;
  }
  for (const owner of [fs, fs.promises] as unknown as Record<string, (...args: unknown[]) => unknown>[]) {
    for (const name of [...READERS, ...LISTERS]) {
      for (const key of [name, `${name}Sync`]) {
        const original = owner[key];
        if (!original) continue;
        owner[key] = new Proxy(original, {
          apply: (target, self, [path, ...rest]) => target.call(self, taken(name, path, rest[0]), ...rest),
        });
      }
    }
  }
  syncBuiltinESMExports();
}

/** tsx starts its compiler with `spawn`, and a model that waits for a program's output has to use one of these. */
function watchPrograms(): void {
  for (const name of ["exec", "execFile", "execFileSync", "execSync", "spawnSync"] as const) {
    const apply: ProxyHandler<CallableFunction>["apply"] = (target, self, args) => {
      if (!String(args[0]).includes("esbuild")) ask("program", process.cwd());
      return Reflect.apply(target, self, args);
    };
    Object.assign(programs, { [name]: new Proxy(programs[name], { apply }) });
  }
}

/** Takes what the import may lead to. Gives the path to import in its place, if it names one that has another. */
function prepare(specifier: string, folder: string): string | undefined {
  if (!isAbsolute(specifier) && !/^\.\.?($|[\\/])/.test(specifier)) {
    if (!isBuiltin(specifier) && !URL.canParse(specifier)) ask("package", folder, specifier);
    return undefined;
  }
  const path = resolvePath(folder, specifier);
  const answer = ask("script", path);
  return answer === path ? undefined : answer + (specifier.endsWith("/") ? sep : "");
}

export const initialize: InitializeHook<number> = (descriptor) => {
  channel = descriptor;
  watchFiles();
};

function withPath(url: URL, path: string | undefined): string | undefined {
  return path && pathToFileURL(path).href + url.search + url.hash;
}

/** tsx's hook comes before this one, and hands on each path that an alias or a missing extension may stand for. */
export const resolve: ResolveHook = async (specifier, context, nextResolve) => {
  const parent = context.parentURL?.startsWith("file:") ? context.parentURL : pathToFileURL("./").href;
  const folder = resolvePath(fileURLToPath(new URL(".", parent)));
  const named = /^(file:|\/|\.\.?($|\/))/.test(specifier) ? new URL(specifier, parent) : undefined;
  if (!named) prepare(specifier.replace(/\?.*/, ""), folder);
  const instead = named && withPath(named, prepare(fileURLToPath(named), folder));
  const found = await nextResolve(instead ?? specifier, context);
  if (!found.url.startsWith("file:")) return found;
  // An installed package may lead back into the working tree.
  const url = new URL(found.url);
  return { ...found, url: withPath(url, prepare(fileURLToPath(url), folder)) ?? found.url };
};

type ResolveFilename = (request: string, parent?: { filename?: string | null }, ...rest: unknown[]) => string;

export function useCopy(ownChannel: number, hooksChannel: number): void {
  register("./use-copy.js", import.meta.url, { data: hooksChannel });
  channel = ownChannel;
  watchPrograms();
  watchFiles();
  // Hooks do not reach `require`, so tsx too replaces this function.
  const loader = Module as unknown as { _resolveFilename: ResolveFilename };
  const original = loader._resolveFilename;
  loader._resolveFilename = (request, parent, ...rest) => {
    const folder = parent?.filename ? dirname(parent.filename) : process.cwd();
    const found = original.call(Module, prepare(request, folder) ?? request, parent, ...rest);
    return isAbsolute(found) ? ask("read", found) : found;
  };
}
