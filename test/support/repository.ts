import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith } from "./python-models.ts";

/** A git repository with one commit of `files`, and with `edits` in its working tree. */
export function repositoryWith(files, edits = {}) {
  const folder = folderWith(files);
  const settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  const git = (...args) => execFileSync("git", [...settings, ...args], { cwd: folder, encoding: "utf8" });
  git("init", "--quiet");
  git("add", ".");
  git("commit", "--quiet", "--message", "First");
  for (const [name, text] of Object.entries(edits)) writeFileSync(join(folder, name), text);
  return { folder, git };
}
