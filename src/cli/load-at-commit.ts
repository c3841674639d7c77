import { existsSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import spawn, { type SubprocessError } from "nano-spawn";
import { quote } from "../model/diagnostic.ts";
import { SetupError } from "../service/setup-error.ts";
import { CommandFailure } from "./exit.ts";
import { fileOf, isPython, type LoadedTarget, loadTarget, type TargetOptions } from "./load-target.ts";
import { NotInCheckout } from "./run-exporter.ts";
import { scriptOf } from "./run-importer.ts";

async function git(cwd: string, args: string[], failure: string, env = {}): Promise<string> {
  try {
    return (await spawn("git", args, { cwd, env })).stdout;
  } catch (thrown) {
    const { cause, stderr } = thrown as SubprocessError;
    if (cause) throw new SetupError("--base needs git, which could not be run.");
    throw new CommandFailure("usage", [failure, stderr.trim()].filter(Boolean).join("\n"));
  }
}

/**
 * The target as a commit has it, or nothing if that commit lacks it. The commit is written to a temporary
 * folder through an index of its own, so the working tree, the index and the list of worktrees stay as they are.
 */
export async function loadAtCommit(
  target: string,
  ref: string,
  options: TargetOptions,
): Promise<LoadedTarget | undefined> {
  const named = fileOf(target);
  const file = named === undefined ? undefined : await realpath(named);
  const start = file === undefined ? process.cwd() : dirname(file);
  const tree = await git(start, ["rev-parse", "--show-toplevel"], `--base needs ${target} to be in a git repository.`);
  const advice = "In CI, fetch it first: actions/checkout needs `fetch-depth: 0`.";
  const verify = ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`];
  const commit = await git(tree, verify, `git knows no commit ${quote(ref)}. ${advice}`);

  const scratch = await realpath(await mkdtemp(join(tmpdir(), "behavior-base-")));
  try {
    const copy = join(scratch, "tree");
    const inCopy = (path: string): string => join(copy, relative(tree, path));
    const inIndex = (...args: string[]): Promise<string> =>
      git(tree, args, `${quote(ref)} could not be read.`, { GIT_INDEX_FILE: join(scratch, "index") });
    await inIndex("read-tree", commit);
    const isCommitted = async (path: string) => Boolean(await inIndex("--literal-pathspecs", "ls-files", "--", path));
    const path = file && relative(tree, file).replaceAll(sep, "/");
    const oldPath = path && ((await isCommitted(path)) ? path : await pathBeforeMove(tree, commit, path));
    if (path && !oldPath) return undefined;
    // Code can import any other file.
    const isCode = isPython(target) || scriptOf(target) !== undefined;
    await inIndex("checkout-index", `--prefix=${copy}/`, ...(isCode ? ["--all"] : ["--", oldPath ?? ""]));
    if (scriptOf(target)) await linkPackages(oldPath ? dirname(join(tree, oldPath)) : start, tree, inCopy);

    const isInTree = relative(tree, process.cwd()).split(sep)[0] !== "..";
    const folder = isInTree ? inCopy(process.cwd()) : process.cwd();
    await mkdir(folder, { recursive: true });
    const old = oldPath ? join(copy, oldPath) + target.slice(named?.length) : target;
    // A file of values that the commit lacks serves both sides.
    const given = options.values && (await realpath(options.values).catch(() => options.values));
    const values = given && existsSync(inCopy(given)) ? inCopy(given) : given;
    const loaded = await loadTarget(old, options, { values, checkout: { tree, copy, folder } });
    return { bytes: loaded.bytes, fileName: loaded.fileName && `${ref}:./${target}` };
  } catch (thrown) {
    if (thrown instanceof NotInCheckout) return undefined;
    if (!(thrown instanceof CommandFailure) || thrown.message) throw thrown;
    throw new CommandFailure("model", `That is how the model fails at ${quote(ref)}.`);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** Where the commit has a file that git takes for moved since. */
async function pathBeforeMove(tree: string, commit: string, path: string): Promise<string | undefined> {
  const args = ["diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--"];
  const moves = await git(tree, args, "The moved files could not be listed.");
  return [...moves.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)].find(([, , to]) => to === path)?.[1];
}

/** Lets a module in the copy import the packages that are installed in the working tree. */
async function linkPackages(start: string, tree: string, inCopy: (path: string) => string): Promise<void> {
  for (let folder = start; relative(tree, folder) !== ".."; folder = dirname(folder)) {
    const packages = join(folder, "node_modules");
    if (existsSync(packages) && !existsSync(inCopy(packages))) await symlink(packages, inCopy(packages), "junction");
    if (folder === dirname(folder)) return;
  }
}
