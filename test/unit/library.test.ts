import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import * as library from "../../src/index.ts";
import { ROOT } from "../support/paths.ts";

const read = (file) => readFileSync(join(ROOT, file), "utf8");

it("exports the functions and types that its manual lists, and no others", () => {
  const rows = read("docs/library.md").match(/^\|.*/gm).join("\n");
  const listed = Array.from(rows.matchAll(/`(\w+)[^`]*`/g), ([, name]) => name);
  const index = read("src/index.ts");
  const types = [...index.matchAll(/export type \{([^}]*)\}|\btype (\w+)/g)].flatMap(([, list, one]) =>
    (list ?? one).match(/\w+/g),
  );
  expect([...Object.keys(library), ...types].sort()).toEqual(listed.sort());
});
