import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { folderWith } from "./python-models.ts";

/** Writes each file's text, makes a link of `{ link }`, and removes what is null. */
export function edit(folder, files) {
  for (const [name, content] of Object.entries<string | { link: string } | null>(files)) {
    const path = join(folder, name);
    rmSync(path, { force: true, recursive: true });
    if (content === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (typeof content === "string") writeFileSync(path, content);
    else symlinkSync(content.link, path);
  }
}

/** A git repository with one commit of `files`, and with `edits` in its working tree. */
export function repositoryWith(files, edits = {}) {
  const folder = folderWith({});
  const settings = [
    "user.name=Test",
    "user.email=test@example.com",
    "commit.gpgsign=false",
    "protocol.file.allow=always",
  ];
  const git = (...args) =>
    execFileSync("git", [...settings.flatMap((each) => ["-c", each]), ...args], {
      cwd: folder,
      encoding: "utf8",
      stdio: "pipe",
    });
  function commit(changes = {}) {
    edit(folder, changes);
    git("add", ".");
    git("commit", "--quiet", "--message", "A change");
  }
  git("init", "--quiet", "--initial-branch=main");
  commit(files);
  edit(folder, edits);
  return { folder, git, commit };
}
