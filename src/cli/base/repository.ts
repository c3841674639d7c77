import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { SetupError } from "../../service/setup-error.ts";

/** Git sets these for a hook, and some are relative to the folder in which the hook starts. */
const OF_THE_CALLER = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;

export interface GitResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

function environment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THE_CALLER.test(name)));
}

function runGit(args: readonly string[], options: SpawnSyncOptions): GitResult {
  const { error, status, stdout, stderr } = spawnSync("git", args, { maxBuffer: Number.POSITIVE_INFINITY, ...options });
  if (error) throw new SetupError("--base needs git, which could not be run.");
  return { ok: status === 0, stdout: String(stdout ?? ""), stderr: String(stderr).trim() };
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** A working tree and its git folder. Commands name both, so they mean the same in a hook as in a shell. */
export class Repository {
  readonly tree: string;
  readonly #gitFolder: string;

  constructor(tree: string, gitFolder: string) {
    this.tree = tree;
    this.#gitFolder = gitFolder;
  }

  /** `output` is an open file that takes what git prints. */
  git(args: readonly string[], output: number | "pipe" = "pipe"): GitResult {
    const cwd = existsSync(this.tree) ? this.tree : this.#gitFolder;
    const located = [`--git-dir=${this.#gitFolder}`, `--work-tree=${cwd}`, ...args];
    return runGit(located, { cwd, env: environment(), stdio: ["ignore", output, "pipe"] });
  }

  /** The path as git writes it. */
  nameOf(path: string): string {
    return relative(this.tree, path).replaceAll(sep, "/");
  }

  /** The submodule in this folder. Git keeps its objects also when it has been removed. */
  submodule(folder: string): Repository | undefined {
    const gitFolder = [join(folder, ".git"), join(this.#gitFolder, "modules", this.nameOf(folder))].find(existsSync);
    return gitFolder === undefined ? undefined : new Repository(folder, gitFolder);
  }
}

function discover(cwd: string, env: NodeJS.ProcessEnv): Repository | undefined {
  const { ok, stdout } = runGit(["rev-parse", "--show-toplevel", "--absolute-git-dir"], { cwd, env });
  const [tree = "", gitFolder = ""] = stdout.split("\n");
  return ok ? new Repository(realpathSync(tree), gitFolder) : undefined;
}

/** The repository that holds the path, which need not exist. */
export function repositoryOf(path: string): Repository | undefined {
  let folder = path;
  while (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) folder = dirname(folder);
  folder = realpathSync(folder);
  const named = process.env.GIT_DIR || process.env.GIT_WORK_TREE ? discover(".", process.env) : undefined;
  const holding = named && isInside(named.tree, folder) ? named : undefined;
  // With GIT_DIR alone, git takes whichever folder it runs in for the top of the working tree.
  if (holding && process.env.GIT_WORK_TREE) return holding;
  let found = discover(folder, environment());
  // A commit that is named outside a submodule is one of the project around it.
  while (found && !isInside(found.tree, process.cwd())) {
    const outer = found.git(["rev-parse", "--show-superproject-working-tree"]).stdout.trim();
    if (!outer) break;
    found = discover(outer, environment());
  }
  return found ?? holding;
}
