import { expect } from "vitest";
import { answersOfProgram, recorded } from "./answers.ts";
import { CORRECTIONS } from "./corrections.ts";

/** The recorded answer, with the right values that `corrections.ts` has for it. */
export function corrected(release, question, answer) {
  const copy = structuredClone(answer);
  for (const { right } of CORRECTIONS.filter((each) => each.release === release && each.to.includes(question))) {
    for (const [path, value] of Object.entries(right)) {
      const keys = path.split(".");
      const last = keys.pop();
      const holder = keys.reduce((inner, key) => inner[key], copy);
      if (value === undefined) delete holder[last];
      else holder[last] = value;
    }
  }
  return copy;
}

/** The given lines less those that are new: each expected line must follow the one before. */
function withoutNewLines(given, expected) {
  let found = 0;
  const kept = given.filter((line) => line === expected[found] && ++found);
  return found === expected.length ? kept : given;
}

/** An answer may gain fields, and a text lines. A list of findings, states or steps may neither gain nor lose any. */
export function expectAnswer(release, question, given, answer) {
  const expected = corrected(release, question, answer);
  const lines = expected.lines && given?.lines && withoutNewLines(given.lines, expected.lines);
  expect.soft(lines ? { ...given, lines } : given, `${release}: ${question}`).toMatchObject(expected);
}

/** `output` is what the release's `program.ts` prints today. */
export function expectLibraryAnswers(release, output) {
  const given = answersOfProgram(output);
  for (const { call, answer } of recorded(release, "library.jsonl"))
    expectAnswer(release, call, given.get(call), answer);
}
