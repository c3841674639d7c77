import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/paths.ts";
import { runCli } from "../support/service.ts";

const FOLDER = "test/fixtures/python";

/**
 * Each file's first line gives the truth. Here are its verdicts, and then its errors and each `runtime-differs` with
 * their lines. `unknown` stands where the truth depends on a module's dict, or on other code that is opaque.
 */
const CASES = {
  "alarm-counted-retry.py": "",
  "alarm-free-guard.py": "passed",
  "alarm-if-else-on-a-value.py": "passed",
  "alarm-if-else-sends-both.py": "passed",
  "alarm-loop-over-literal.py": "passed",
  "alarm-retry-counter.py": "",
  "alarm-state-set-directly.py": "",
  "alarm-stdlib-file-name/signal.py": "passed",
  "pass-computed-guard-read-once.py": "failed, rule-broken:34",
  "pass-counter-never-raised.py": "failed, scenario-fails:19",
  "pass-effect-raises.py": "unknown, exploration-incomplete:29",
  "pass-emits-overrides-code.py": "failed, runtime-differs:33, rule-broken:25",
  "pass-function-without-source.py": "unknown, exploration-incomplete:29",
  "pass-global-set-through-alias.py": "unknown, exploration-incomplete:33",
  "pass-guard-changes-between-items.py": "failed, rule-broken:33",
  "pass-guard-raises.py": "failed, failed, scenario-fails:20, rule-broken:11, code-raises:17",
  "pass-guard-sends.py": "unknown, exploration-incomplete:25",
  "pass-helper-returns-none.py": "unknown, exploration-incomplete:33",
  "pass-holds-when-differs.py": "failed, runtime-differs:25, rule-broken:19",
  "pass-item-passes-through-port.py": "failed, rule-broken:29, runtime-differs:36",
  "pass-loop-with-emits.py": "failed, rule-broken:28",
  "pass-match-capture.py": "unknown, exploration-incomplete:30",
  "pass-requirement-constraint-fails.py": "passed, requirement-fails:20",
  "pass-rules-misspelt.py": "failed, rule-broken:21",
  "pass-scenario-impossible-guards.py": "unknown",
  "pass-send-to-sibling-raises.py": "passed, runtime-differs:14",
  "pass-sets-state-in-context-manager.py": "failed, rule-broken:34",
  "pass-subclass-compiled-as-base.py": "passed, runtime-differs:17",
  "pass-subclass-hides-rules.py": "failed, passed, rule-broken:9",
  "pass-two-payloads.py": "failed, rule-broken:22",
  "pass-way-back-needs-guard.py": "unknown, exploration-incomplete:10",
};

it("has an answer for each case", () => {
  const files = readdirSync(join(ROOT, FOLDER)).filter((name) => /^(alarm|pass)-/.test(name));
  expect(Object.keys(CASES).map((file) => file.split("/")[0])).toEqual(files);
});

it.each(Object.entries(CASES))("judges %s", async (file, expected) => {
  const { verdicts, findings } = JSON.parse(
    (await runCli(["check", `${FOLDER}/${file}:Root`, "--format", "json"])).stdout,
  );
  const told = findings.filter(({ severity, code }) => severity === "error" || code === "runtime-differs");
  expect(
    [...verdicts.map(({ verdict }) => verdict), ...told.map(({ code, line }) => `${code}:${line}`)].join(", "),
  ).toBe(expected);
});
