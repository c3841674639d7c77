import { isAbsolute, relative, resolve, sep } from "node:path";

/** From the working folder and with forward slashes, as editors and CI systems follow it. A file elsewhere is absolute. */
export function shownPath(file: string): string {
  const fromHere = relative(".", file);
  const isOutside = fromHere.startsWith(`..${sep}`) && isAbsolute(file);
  return (isOutside ? resolve(file) : fromHere).replaceAll(sep, "/");
}
