import { expect, it } from "vitest";
import { FairTurns } from "../../src/service/threads/fair-turns.ts";

it("keeps a thread for short work, and one for another project's search", async () => {
  const turns = new FairTurns(4);
  const started = [];
  const begin = (project, isLarge) => turns.run(project, isLarge, () => new Promise(() => started.push(`${project} ${isLarge}`)));
  for (let count = 0; count < 8; count++) begin("busy", true);
  begin("other", true);
  begin("third", true);
  begin("other", false);
  await new Promise(setImmediate);
  expect(started).toEqual(["busy true", "busy true", "other true", "other false"]);
});
