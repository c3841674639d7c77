import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, join, resolve, sep } from "node:path";
import { quote } from "../../model/diagnostic.ts";
import type { CommitCopy } from "./commit-copy.ts";
import { isInside } from "./repository.ts";

/**
 * What the process that runs the old version asks before it reads. The answer is the path to use in the place of the
 * one that it has named. Python sends the same, from `use_checkout.py`.
 */
export type CopyRequest =
  | [how: "read" | "list" | "all", path: string]
  | [how: "committed" | "program", path: string]
  | [how: "module", path: string, suffixes: string[]]
  | [how: "copied", source: string, name: string]
  | [how: "script", path: string]
  | [how: "package", folder: string, specifier: string];

const EXTENSIONS = [".js", ".ts", ".mjs", ".mts", ".cjs", ".cts", ".jsx", ".tsx", ".json", ".node"];

export function answerRequest(copy: CommitCopy, request: CopyRequest): string {
  const [how, path] = request;
  if (how === "list") return copy.list(path);
  // The root's module is the one file that the working tree cannot lend.
  if (how === "committed") {
    if (copy.lends(path)) return "";
    if (!copy.has(path)) copy.unversioned.add(outsideCaveat(path));
    return path;
  }
  if (how === "copied") {
    if (isInside(copy.tree, path)) copy.unversioned.add(copyCaveat(request[2], "with `pip install -e`"));
    return path;
  }
  if (how === "all") return copy.takeAll(path);
  // What another program reads cannot be seen.
  if (how === "program") copy.takeAll(copy.tree);
  if (how === "module") for (const suffix of request[2]) copy.take(path + suffix);
  if (how === "script") takeScript(copy, path);
  if (how === "package") takePackage(copy, path, request[2]);
  return copy.take(path);
}

/** Node and tsx resolve an import in the copy, so it must hold each file that they could choose. */
function takeScript(copy: CommitCopy, path: string): void {
  const { main } = manifestIn(copy, path);
  for (const start of typeof main === "string" ? [path, resolve(path, main)] : [path]) {
    copy.take(start);
    for (const stem of new Set([start, start.replace(/\.[cm]?jsx?$/, ""), join(start, "index")]))
      for (const extension of EXTENSIONS) copy.take(stem + extension);
  }
}

/** The same for `name/subpath` or `#name`, as it is imported in this folder. */
function takePackage(copy: CommitCopy, from: string, specifier: string): void {
  const [, name = "", subpath = ""] = /^((?:@[^/]*\/)?[^/]*)(.*)$/s.exec(specifier) ?? [];
  const takeTargets = (folder: string, table: unknown, key: string): void => {
    for (const target of targetsIn(table, key)) {
      if (target.startsWith(".")) takeScript(copy, join(folder, target));
      else if (key.startsWith("#") && !target.startsWith("#")) takePackage(copy, folder, target);
    }
  };
  for (let folder = from; folder !== dirname(folder); folder = dirname(folder)) {
    const own = manifestIn(copy, folder);
    if (specifier.startsWith("#")) takeTargets(folder, own.imports, specifier);
    if (own.name === name) takeTargets(folder, own.exports, `.${subpath}`);
    const installed = join(folder, "node_modules", name);
    takeTargets(installed, manifestIn(copy, installed).exports, `.${subpath}`);
    takeScript(copy, installed + subpath);
    const wanted = { ...(own.dependencies as object), ...(own.devDependencies as object) } as Record<string, unknown>;
    if (String(wanted[name]).startsWith("file:") && isPackageCopy(copy.take(installed)))
      copy.unversioned.add(copyCaveat(name, "as a workspace or a link"));
  }
}

/** Yarn and pnpm copy a `file:` dependency, where npm links it. */
function isPackageCopy(folder: string): boolean {
  return existsSync(folder) && realpathSync(folder).split(sep).includes("node_modules");
}

function copyCaveat(name: string, remedy: string): string {
  const cause = `The package ${quote(name)} is installed as a copy of this repository's files, and both versions read that.`;
  return `${cause} To see its changes, install it ${remedy}.`;
}

function outsideCaveat(file: string): string {
  return `The model's own file, ${quote(file)}, is none of the repository's, so both versions read it. A change there is not seen.`;
}

/** Where `exports` or `imports` lead this key, under any condition. */
function targetsIn(table: unknown, key: string): string[] {
  if (typeof table === "string") return [table];
  return Object.entries(typeof table === "object" && table ? table : {}).flatMap(([pattern, value]) => {
    if (pattern === key || !/^[.#]/.test(pattern)) return targetsIn(value, key);
    const [head = "", tail] = pattern.split("*");
    if (tail === undefined || !key.startsWith(head) || !key.endsWith(tail)) return [];
    return targetsIn(value, key).map((target) =>
      target.split("*").join(key.slice(head.length, key.length - tail.length)),
    );
  });
}

/** Node itself says what is wrong with one that cannot be read. */
function manifestIn(copy: CommitCopy, folder: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(readFileSync(copy.take(join(folder, "package.json")), "utf8")) };
  } catch {
    return {};
  }
}
