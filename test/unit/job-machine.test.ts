import { describe, expect, it } from "vitest";
import { checkModel } from "../../src/index.ts";
import { cancelTimes, jobMachine } from "../../src/jobs/job-machine.ts";
import { open } from "../support/systems.ts";

const verdictOn = (bundle) => checkModel(open(bundle).model).verdicts[0];

describe("a cancelled job", () => {
  it.each([100, 1000, 5000, 60_000])("ends within CANCEL_SECONDS, of %i ms, even if its worker is frozen", (ms) => {
    expect(verdictOn(jobMachine(ms))).toMatchObject({
      verdict: "passed",
      message: 'The rule "cancel_ends_in_time" holds.',
    });
  });

  it("need never end without its deadline", () => {
    const { verdict, message } = verdictOn(
      jobMachine(5000, { ...cancelTimes(5000), graceMs: Number.POSITIVE_INFINITY }),
    );
    expect([verdict, message]).toEqual(["failed", expect.stringContaining("It need never hold.")]);
  });

  it("would end late if its worker had the whole time, since the janitor comes only now and then", () => {
    const { verdict, message } = verdictOn(jobMachine(5000, { ...cancelTimes(5000), graceMs: 5000 }));
    expect([verdict, message]).toEqual(["failed", expect.stringContaining("It can take 5.5 s.")]);
  });
});
