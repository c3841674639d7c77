import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isSysmlName } from "../formats/format.ts";
import type { CopyRequest } from "./base/answer-requests.ts";
import { shownPath } from "./shown-path.ts";
import { tell } from "./terminal.ts";

/** Is told of each path before it is read, so that a copy of a commit can write it first. */
type Announce = (request: CopyRequest) => unknown;

/** The file or the folder, and the root, that `model.sysml`, `folder` or `folder:Package::Name` names. */
export function sysmlOf(target: string): { path: string; root?: string } | undefined {
  if (isSysmlName(target) || isFolder(target)) return { path: target };
  if (existsSync(target)) return undefined;
  // Whoever knows SysML may well write `::` before the root.
  for (const { index, 0: colons } of target.matchAll(/(?<=[^:])::?(?=[^:\\/])/g)) {
    const path = target.slice(0, index);
    if (isSysmlName(path) || namesSysmlFolder(path)) return { path, root: target.slice(index + colons.length) };
  }
  return undefined;
}

/** In `plant:Root`, `plant` may also be a Python module. It is one if it can be imported from here, or holds no SysML. */
function namesSysmlFolder(path: string): boolean {
  const mayBeModule = /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(path);
  if (!isFolder(path)) return !mayBeModule && !basename(path).includes(".");
  if (!mayBeModule) return true;
  return !existsSync(`${path}.py`) && !existsSync(join(path, "__init__.py")) && !sysmlFilesIn(path).next().done;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** What is hidden or installed is no part of a model. That includes the lock files of editors. */
export function isForeign(path: string): boolean {
  return /^(\..*|node_modules|__pycache__|site-packages)$/.test(basename(path));
}

/** At any depth, and each once, however many links lead to it. */
export function* sysmlFilesIn(folder: string, announce?: Announce, seen = new Set<string>()): Generator<string> {
  announce?.(["list", folder]);
  seen.add(realpathSync(folder));
  for (const entry of readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = join(folder, entry.name);
    if (isForeign(path) || (entry.isFile() && !isSysmlName(path))) continue;
    announce?.(["read", path]);
    // A link that leads nowhere is given, so that reading it fails and names it.
    const real = existsSync(path) ? realpathSync(path) : path;
    if (seen.has(real)) continue;
    seen.add(real);
    if (isFolder(path)) yield* sysmlFilesIn(path, announce, seen);
    else if (isSysmlName(path)) yield path;
  }
}

/** A path that ends in the folder's name, since that names a model which has no name of its own. */
export function namedPath(folder: string): string {
  const shown = shownPath(folder);
  return basename(shown) === basename(resolve(folder)) ? shown : resolve(folder);
}

/** One file is read by itself, which surprises whoever expects its imports to be followed. */
export function tellOfNeighbors({ fileName = "" }: { fileName?: string }, found: readonly { code: string }[]): void {
  const isFile = isSysmlName(fileName) && !isFolder(fileName);
  if (!isFile || !found.some(({ code }) => code === "dangling-reference")) return;
  const folder = dirname(fileName);
  if (readdirSync(folder).filter(isSysmlName).length > 1)
    tell(`warning: Only ${fileName} was read. To read the files beside it too, give their folder: ${folder}`);
}
