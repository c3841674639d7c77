import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join, parse, relative, resolve, sep } from "node:path";
import { isInside, type Repository } from "./repository.ts";

/** Python and Node look for these in each folder above a module, partly in native code, which cannot ask first. */
const FOLDER_MARKS = ["__init__.py", "package.json", "tsconfig.json"];
const MOST_LINKS = 40;

type Entry = { kind: "missing" | "installed" } | FileEntry | Link | Folder;

interface FileEntry {
  kind: "file";
  isCommitted: boolean;
  /** Absent once the file is in the copy. */
  write?: () => void;
}

interface Link {
  kind: "link";
  to: string;
}

interface Folder {
  kind: "folder";
  repository: Repository;
  /** Its tree in the commit, if it has one. */
  id?: string;
  committed?: Map<string, { mode: string; id: string }>;
  /** Git ignores all of it. */
  isIgnored?: boolean;
  isEntered?: boolean;
}

/**
 * A commit's files in a temporary folder, each written when it is first asked for. What git ignores, such as generated
 * code, is lent from the working tree, and installed packages stay where they are. The repository is only read.
 */
export class CommitCopy {
  readonly tree: string;
  /** The files that were taken from the working tree, by their paths in it. */
  readonly lent = new Set<string>();
  /** A caveat for each installed thing that stands in for files of the commit. */
  readonly unversioned = new Set<string>();
  /** What the commit has, and git could not give. */
  readonly faults = new Set<string>();
  /** It stands for the root of the file system, so that the copy's folder has the name that the working tree has. */
  readonly #scratch = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "behavior-base-")));
  readonly #top: Folder;
  readonly #entries = new Map<string, Entry>();
  /** What only the working tree has, and git neither tracks nor ignores. */
  readonly #withheld = new Set<string>();
  #lendsUntracked = false;

  constructor(repository: Repository, commit: string) {
    this.tree = repository.tree;
    this.#top = { kind: "folder", repository, id: commit };
    fs.mkdirSync(this.#inCopy(this.tree), { recursive: true });
    for (let folder = this.tree; folder !== dirname(folder); ) {
      folder = dirname(folder);
      for (const path of [join(folder, "node_modules"), join(folder, "package.json")].filter(fs.existsSync))
        this.#link(path, path);
    }
  }

  remove(): void {
    fs.rmSync(this.#scratch, { recursive: true, force: true });
  }

  /** Takes what the path names, and gives the path to use in its place. */
  take(path: string): string {
    const { entry, asked } = this.#follow(path);
    if (entry.kind === "file") write(entry);
    if (!isInside(this.tree, asked)) return asked;
    return entry.kind === "installed" && !isInside(this.#scratch, path) ? path : this.#inCopy(asked);
  }

  /** The same for a folder whose names are wanted. Its files are empty until they are taken. */
  list(path: string): string {
    for (const [child, entry] of this.#childrenOf(path))
      if (entry.kind === "file" && entry.write) fs.writeFileSync(this.#inCopy(child), "");
    return this.take(path);
  }

  /** The same for a folder and all below it, where it cannot be told what will be read. */
  takeAll(path: string): string {
    for (const [child, entry] of this.#childrenOf(path)) {
      if (entry.kind === "file") write(entry);
      if (entry.kind === "folder" && entry.id) this.takeAll(child);
    }
    return this.take(path);
  }

  /** Whether the path leads to a file of the commit. */
  has(path: string): boolean {
    const { entry } = this.#follow(path);
    return entry.kind === "file" && entry.isCommitted;
  }

  /** Whether the path leads to a folder of the commit. */
  hasFolder(path: string): boolean {
    const { entry } = this.#follow(path);
    return entry.kind === "folder" && entry.id !== undefined;
  }

  /** Whether the path leads to a file that only the working tree has. */
  lends(path: string): boolean {
    const { entry } = this.#follow(path);
    return entry.kind === "file" && !entry.isCommitted;
  }

  /** The text with paths as the working tree has them. */
  hideIn(text: string): string {
    return text.replaceAll(this.#scratch + sep, parse(this.tree).root);
  }

  /**
   * Offers more, after the model has failed with this message, and says whether there was more. The model may need
   * generated files that git is not told to ignore, or its native code may have missed a file that the message names.
   */
  widen(message: string): boolean {
    const before = this.#countWritten();
    this.#lendsUntracked = true;
    for (const path of this.#withheld) this.#entries.delete(path);
    const folders = [this.tree, ...[...this.#entries].flatMap(([path, { kind }]) => (kind === "folder" ? path : []))];
    for (const word of new Set(message.match(/[^\s"'`():,]+\.\w+/g)))
      for (const folder of folders) if (this.has(resolve(folder, word))) this.take(resolve(folder, word));
    return this.#withheld.size > 0 || this.#countWritten() > before;
  }

  #countWritten(): number {
    return [...this.#entries.values()].filter((entry) => entry.kind === "file" && !entry.write).length;
  }

  #inCopy(path: string): string {
    return join(this.#scratch, relative(parse(path).root, path));
  }

  /** The same path, but within the working tree if it stands for one there, or if a link outside leads there. */
  #intoTree(path: string): string {
    const { root } = parse(this.tree);
    const plain = isInside(this.#scratch, path) ? join(root, relative(this.#scratch, path)) : resolve(path);
    if (isInside(this.tree, plain)) return plain;
    const steps = relative(parse(plain).root, plain).split(sep);
    let real = parse(plain).root;
    for (const [index, step] of steps.entries()) {
      if (!fs.existsSync(join(real, step))) break;
      real = realPathOf(join(real, step));
      if (isInside(this.tree, real)) return join(real, ...steps.slice(index + 1));
    }
    return plain;
  }

  /** Goes the commit's way to the path. Both `asked` and `real` are written as paths of the working tree. */
  #follow(path: string, links = 0): { entry: Entry; asked: string; real: string } {
    const asked = this.#intoTree(path);
    if (!isInside(this.tree, asked) || links > MOST_LINKS) return { entry: { kind: "missing" }, asked, real: asked };
    const steps = relative(this.tree, asked).split(sep).filter(Boolean);
    let entry: Entry = this.#top;
    let real = this.tree;
    for (const [index, step] of steps.entries()) {
      if (entry.kind !== "folder") return { entry: entry.kind === "file" ? { kind: "missing" } : entry, asked, real };
      this.#enter(entry, real);
      real = join(real, step);
      entry = this.#entryAt(entry, real);
      if (entry.kind === "link")
        return { ...this.#follow(join(entry.to, ...steps.slice(index + 1)), links + 1), asked };
    }
    if (entry.kind === "folder") this.#enter(entry, real);
    return { entry, asked, real };
  }

  #enter(folder: Folder, path: string): void {
    if (folder.isEntered) return;
    folder.isEntered = true;
    for (const name of FOLDER_MARKS) this.take(join(path, name));
  }

  #childrenOf(path: string): [string, Entry][] {
    const { entry, real } = this.#follow(path);
    if (entry.kind !== "folder") return [];
    const present = lookAt(real)?.isDirectory() ? fs.readdirSync(real) : [];
    const names = new Set([...this.#committedIn(entry).keys(), ...present]);
    return Array.from(names, (name) => [join(real, name), this.#entryAt(entry, join(real, name))]);
  }

  #committedIn(folder: Folder): NonNullable<Folder["committed"]> {
    if (folder.committed) return folder.committed;
    const listing = folder.id ? this.#ask(folder.repository, ["ls-tree", "-z", "--full-tree", folder.id]) : "";
    const rows = listing.matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
    folder.committed = new Map(Array.from(rows, ([, mode = "", id = "", name = ""]) => [name, { mode, id }]));
    return folder.committed;
  }

  #ask(repository: Repository, args: string[], output?: number): string {
    const { ok, stdout, stderr } = repository.git(args, output);
    if (!ok) this.faults.add(`git ${args[0]} failed: ${stderr}`);
    return stdout;
  }

  #entryAt(parent: Folder, path: string): Entry {
    const known = this.#entries.get(path);
    if (known) return known;
    const committed = this.#committedIn(parent).get(basename(path));
    const entry = committed ? this.#fromCommit(parent, path, committed) : this.#fromWorkingTree(parent, path);
    this.#entries.set(path, entry);
    if (entry.kind === "folder") fs.mkdirSync(this.#inCopy(path), { recursive: true });
    if (entry.kind === "installed") this.#link(path, path);
    if (entry.kind === "link") this.#link(path, isInside(this.tree, entry.to) ? this.#inCopy(entry.to) : entry.to);
    return entry;
  }

  #link(path: string, to: string): void {
    // Windows lets anybody make a junction, which leads to a folder.
    const isFolder = fs.existsSync(join(path, sep));
    fs.rmSync(this.#inCopy(path), { recursive: true, force: true });
    fs.symlinkSync(to, this.#inCopy(path), isFolder ? "junction" : "file");
  }

  #fromCommit({ repository }: Folder, path: string, { mode, id }: { mode: string; id: string }): Entry {
    if (mode === "040000") return { kind: "folder", repository, id };
    if (mode === "120000") return this.#linkEntry(path, this.#ask(repository, ["cat-file", "blob", id]));
    if (mode === "160000") {
      const submodule = repository.submodule(path);
      if (submodule?.git(["cat-file", "-e", id]).ok) return { kind: "folder", repository: submodule, id };
      const name = this.#top.repository.nameOf(path);
      this.faults.add(`The submodule ${name} lacks its commit ${id.slice(0, 12)}. Fetch it there.`);
      return { kind: "missing" };
    }
    const write = (): void => {
      const output = fs.openSync(this.#inCopy(path), "w");
      // The filters give the file as a checkout would, with its line ends and its content from LFS.
      this.#ask(repository, ["cat-file", "--filters", `--path=${repository.nameOf(path)}`, id], output);
      fs.fchmodSync(output, mode === "100755" ? 0o755 : 0o644);
      fs.closeSync(output);
    };
    return { kind: "file", isCommitted: true, write };
  }

  #linkEntry(path: string, to: string): Link {
    return { kind: "link", to: this.#intoTree(resolve(dirname(path), to)) };
  }

  #fromWorkingTree(parent: Folder, path: string): Entry {
    const { repository } = parent;
    const found = basename(path) === "__pycache__" ? undefined : lookAt(path);
    if (!found) return { kind: "missing" };
    if (!found.isSymbolicLink() && isInstalled(path)) return { kind: "installed" };
    const name = repository.nameOf(path);
    const isIgnored =
      parent.isIgnored ||
      basename(path) === "node_modules" ||
      repository.git(["check-ignore", "--quiet", "--", `./${name}`]).ok;
    if (!isIgnored && !this.#mayLend(repository, path, found.isDirectory())) return { kind: "missing" };
    if (found.isDirectory()) return { kind: "folder", repository, isIgnored };
    if (found.isSymbolicLink()) return this.#linkEntry(path, fs.readlinkSync(path));
    if (!found.isFile()) return { kind: "installed" };
    const write = (): void => {
      // A link would lead its own imports back into the working tree.
      fs.copyFileSync(path, this.#inCopy(path), fs.constants.COPYFILE_FICLONE);
      this.lent.add(this.#top.repository.nameOf(path));
    };
    return { kind: "file", isCommitted: false, write };
  }

  /** A file that git does not track may as well be one that the change adds, which the old version must not see. */
  #mayLend(repository: Repository, path: string, isFolder: boolean): boolean {
    const hasUntracked = (...flags: string[]): boolean =>
      repository
        .git(["--literal-pathspecs", "ls-files", "-z", "--others", "--exclude-standard", ...flags, "--", path])
        .stdout.split("\0")
        .some((each) => each && !each.includes("__pycache__"));
    if (isFolder && hasUntracked("--ignored", "--directory")) return true;
    if (!hasUntracked()) return false;
    if (!this.#lendsUntracked) this.#withheld.add(path);
    return this.#lendsUntracked;
  }
}

function write(file: FileEntry): void {
  file.write?.();
  file.write = undefined;
}

/** Nothing also where a folder on the way has become a file. */
function lookAt(path: string): fs.Stats | undefined {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** What `/dev/fd` links to has no path. */
function realPathOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    return path;
  }
}

/** A package, a Python environment, compiled code or git's own folder. */
function isInstalled(path: string): boolean {
  return (
    /[\\/](node_modules[\\/](@[^\\/]+[\\/])?[^@\\/][^\\/]*|site-packages|\.git)$|\.(so|pyd|node)$/.test(path) ||
    ["pyvenv.cfg", "conda-meta"].some((name) => fs.existsSync(join(path, name)))
  );
}
