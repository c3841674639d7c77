import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { transformSync } from "esbuild";
import { afterAll, expect, it } from "vitest";
import { nameOfRequest, RELEASES, readAnswer, recorded, recordingOf, writeFiles } from "../released/answers.ts";
import { CORRECTIONS } from "../released/corrections.ts";
import { corrected, expectAnswer, expectLibraryAnswers } from "../released/expect-answer.ts";
import { ROOT } from "../support/paths.ts";
import { runCli } from "../support/service.ts";

// What a release answered with no service. `test/integration/released.test.ts` has its store and its routes.
const RELEASE = "3e064db";

const cwd = writeFiles(recorded(RELEASE, "files.jsonl"));
afterAll(() => rmSync(dirname(cwd), { recursive: true }));

it.each(recorded(RELEASE, "commands.jsonl").map(({ command, answer }) => [command, answer]))(
  "answers as it did: %s",
  async (command, answer) => {
    const { code, stdout } = await runCli(command.split(" "), { cwd });
    expectAnswer(RELEASE, command, { ...readAnswer(stdout), exit: code }, answer);
  },
);

it("gives a program that follows the manual the answers that it did", () => {
  const { code } = transformSync(readFileSync(recordingOf(RELEASE, "program.ts"), "utf8"), { loader: "ts" });
  const options = { input: code, cwd: ROOT, encoding: "utf8" };
  expectLibraryAnswers(RELEASE, execFileSync(process.execPath, ["--input-type=module"], options));
});

it("corrects only answers that were recorded, and each to another value", () => {
  const answers = new Map([
    ...RELEASES.flatMap((release) => [
      ...recorded(release, "answers.jsonl").map((each) => [`${release}: ${nameOfRequest(each)}`, each.answer]),
      ...recorded(release, "uploads.jsonl").map(([name]) => [`${release}: upload ${name} again`, { changes: {} }]),
    ]),
    ...["commands.jsonl", "views.jsonl", "library.jsonl"]
      .flatMap((file) => recorded(RELEASE, file))
      .map(({ command, call, answer }) => [`${RELEASE}: ${command ?? call}`, answer]),
  ]);
  for (const { release, to } of CORRECTIONS) {
    for (const question of to) {
      const answer = answers.get(`${release}: ${question}`);
      expect(answer, question).toBeDefined();
      expect(corrected(release, question, answer), question).not.toEqual(answer);
    }
  }
});
