import { setImmediate as nextTurn } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { checkModel } from "../../src/index.ts";
import { cancelTimes, jobMachine } from "../../src/jobs/job-machine.ts";
import { Jobs } from "../../src/jobs/jobs.ts";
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
    expect([verdict, message]).toEqual(["failed", expect.stringContaining("It may never hold.")]);
  });

  it("would end late if its worker had the whole time, since the janitor comes only now and then", () => {
    const { verdict, message } = verdictOn(jobMachine(5000, { ...cancelTimes(5000), graceMs: 5000 }));
    expect([verdict, message]).toEqual(["failed", expect.stringContaining("It can take 5.5 s.")]);
  });
});

it("wakes a follower of a project when a job has written there, and for no other job", async () => {
  const jobs = new Jobs();
  const written = { project_id: "mine", status: "succeeded", dry_run: false };
  const changed = jobs.untilChanged("mine", 3_600_000).then(() => "woken");
  for (const other of [{ project_id: "theirs" }, { status: "failed" }, { dry_run: true }])
    jobs.events.emit("ended", { ...written, ...other });
  expect(await Promise.race([changed, nextTurn("asleep")])).toBe("asleep");
  jobs.events.emit("ended", written);
  expect([await changed, jobs.events.listenerCount("ended")]).toEqual(["woken", 0]);
});
