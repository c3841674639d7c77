import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { count } from "../../model/count.ts";
import { quote } from "../../model/diagnostic.ts";
import { CommandFailure, MissingModel, UnreadableModel } from "../exit.ts";
import { fileOf, type LoadedTarget, loadTarget, type TargetOptions } from "../load-target.ts";
import { namedPath } from "../sysml-target.ts";
import { tell } from "../terminal.ts";
import { answerRequest } from "./answer-requests.ts";
import { CommitCopy } from "./commit-copy.ts";
import { type Repository, repositoryOf } from "./repository.ts";

const MOST_FILES_NAMED = 5;

/** With neither `loaded` nor `failure`, the commit lacks the model. */
export interface LoadedBase {
  loaded?: LoadedTarget;
  /** Why the commit's version cannot be read. */
  failure?: string;
  /** What it has read that is not the commit's. */
  caveats: string[];
}

/** The target as a commit has it. The working tree, the index and the list of worktrees stay as they are. */
export async function loadAtCommit(target: string, ref: string, options: TargetOptions): Promise<LoadedBase> {
  const file = fileOf(target);
  const repository =
    repositoryOf(resolve(file ?? ".")) ?? (file && existsSync(file) ? repositoryOf(realpathSync(file)) : undefined);
  if (!repository) throw new CommandFailure("usage", `--base needs ${target} to be in a git repository.`);
  const { ok, stdout } = repository.git(["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  const advice = "In CI, fetch it first: actions/checkout needs `fetch-depth: 0`.";
  if (!ok) throw new CommandFailure("usage", `git knows no commit ${JSON.stringify(ref)}. ${advice}`);

  const commit = stdout.trim();
  const copy = new CommitCopy(repository, commit);
  let printed = "";
  function load(old: string): Promise<LoadedTarget> {
    printed = "";
    const folder = copy.take(process.cwd());
    mkdirSync(folder, { recursive: true });
    // A file of values that the commit lacks serves both sides.
    const given = options.values && resolve(options.values);
    const values = given && copy.has(given) ? copy.take(given) : given;
    const onOutput = (line: string): void => {
      printed += `${line}\n`;
    };
    return loadTarget(old, options, {
      values,
      checkout: { folder, onOutput, answer: (request) => answerRequest(copy, request) },
    });
  }

  try {
    const oldFile = file && pathInCommit(repository, commit, copy, file);
    if (file && !oldFile) return { caveats: [], failure: [...copy.faults][0] };
    const old = oldFile ? copy.take(oldFile) + target.slice(file?.length) : target;
    const { source, fileName, root } = await load(old).catch((thrown) => {
      const mayHelp = thrown instanceof UnreadableModel && !(thrown instanceof MissingModel);
      if (mayHelp && copy.widen(printed)) return load(old);
      throw thrown;
    });
    if (copy.faults.size > 0) return { caveats: [], failure: [...copy.faults][0] };
    if (printed) tell(copy.hideIn(printed.trimEnd()));
    const caveats = [...lentCaveat([...copy.lent].sort()), ...copy.unversioned];
    // The copy's top has another name than the working tree's, and a folder may name its model.
    const oldName = fileName && file && `${ref}:./${Array.isArray(source) ? namedPath(file) : file}`;
    return { loaded: { source, fileName: oldName, root }, caveats };
  } catch (thrown) {
    if (!(thrown instanceof CommandFailure)) throw thrown;
    const [fault] = copy.faults;
    if (thrown instanceof MissingModel) return { caveats: [], failure: fault };
    const reason = thrown instanceof UnreadableModel ? thrown.errors[0]?.message : undefined;
    const failure = fault ?? copy.hideIn(reason ?? thrown.message).replaceAll(join(copy.tree, "/"), "");
    return { caveats: [], failure };
  } finally {
    copy.remove();
  }
}

/** Links are followed as the commit has them. Where that leads nowhere, as they are now, and then git's moves. */
function pathInCommit(repository: Repository, commit: string, copy: CommitCopy, file: string): string | undefined {
  if (copy.has(resolve(file)) || copy.hasFolder(resolve(file))) return resolve(file);
  if (!existsSync(file)) return undefined;
  const real = realpathSync(file);
  if (copy.has(real) || copy.hasFolder(real)) return real;
  const moves = repository.git([
    "diff-index",
    "--find-renames",
    "--diff-filter=R",
    "--name-status",
    "-z",
    commit,
    "--",
  ]);
  const rows = [...moves.stdout.matchAll(/R\d+\0([^\0]+)\0([^\0]+)\0/g)];
  const from = rows.find(([, , to]) => to === repository.nameOf(real))?.[1];
  return from && join(repository.tree, from);
}

function lentCaveat(files: readonly string[]): string[] {
  if (files.length === 0) return [];
  const named = files.slice(0, MOST_FILES_NAMED).map((file) => quote(file));
  const rest = files.length - named.length;
  const list = `${named.join(", ")}${rest > 0 ? ` and ${count(rest, "more file")}` : ""}`;
  return [`Git does not track ${list}, so both versions read the working tree's. A change there is not seen.`];
}
