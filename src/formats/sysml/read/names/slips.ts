import { distance } from "fastest-levenshtein";

const SHORTEST = 3;

/**
 * Whether a name that could also be declared in a library which is not at hand is rather a slip for this one. Names
 * such as `pump2` and `pumpB` are near to each other on purpose, and so are `Pump` and `pump`.
 */
export function isSlip(written: string, near: string | undefined): boolean {
  if (near === undefined || written.length < SHORTEST) return false;
  const stem = (name: string): string =>
    name.replace(/_?(\d+|(?<=[a-z_])[A-Z]|(?<=_)[a-z])$/, "").replace(/^./, (first) => first.toLowerCase());
  if (stem(written) === stem(near)) return false;
  const [a, b] = [written.toLowerCase(), near.toLowerCase()];
  const hasSameLetters = [...a].sort().join() === [...b].sort().join();
  return distance(a, b) <= (hasSameLetters ? 2 : 1);
}
