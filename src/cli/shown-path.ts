import { existsSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** From the working folder and with forward slashes, as editors and CI systems follow it. A file elsewhere is absolute. */
export function shownPath(file: string, from = "."): string {
  const fromHere = relative(from, file);
  const isOutside = fromHere.startsWith(`..${sep}`) && isAbsolute(file);
  return (isOutside ? resolve(file) : fromHere).replaceAll(sep, "/");
}

/** GitHub shows nothing at a path that goes through a link, or that does not start at the top of the repository. */
export function pathInRepository(file: string): string {
  return shownPath(existsSync(file) ? realpathSync(file) : file, topAbove(process.cwd()));
}

function topAbove(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : topAbove(dirname(folder));
}
