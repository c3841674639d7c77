const ONLY_DIGESTS =
  "The stored bundle has only digests of its Python code, which was taken to do what its `emits` say.";
const undecided = (...names) => names.map((name) => ({ code: "exploration-incomplete", name }));
const toSibling = (name) => ({ code: "runtime-differs", severity: "warning", name });
const CRANE_FINDINGS = [
  ...undecided("one_lift", "no_lift_on_brake", "no_free_fall", '"hoist" and "brake"'),
  toSibling("free"),
];

/**
 * The recorded answers that were wrong. A recording is never edited.
 *
 * - `to` lists the questions, as a failed test names them: a request, a command line, or a title in `program.ts`.
 * - `right` has the right values by their paths in the answer, such as `findings.0.severity`. A text is in `lines`, and
 *   a command's exit code in `exit`. `undefined` says that a field is no longer expected.
 */
export const CORRECTIONS = [
  {
    release: "d44a9ee",
    to: [1, 2, 3].map((revision) => `GET /findings view_id=cadfe71a-a903-80b6-83df-af203b393097 revision=${revision}`),
    reason: "The pumps were not run together. Either can be busy when its item arrives.",
    right: {
      findings: [
        { code: "item-dropped", part: "PumpStation.duty_pump", name: "level_low" },
        { code: "item-dropped", part: "PumpStation.standby_pump", name: "tripped" },
      ],
    },
  },
  {
    release: "d44a9ee",
    to: ["GET /findings view_id=d6aa8b88-bb19-8459-8b1c-2404eb307d99 revision=1"],
    reason: "The tiers were not run together. Two of them have states that do not take an item.",
    right: {
      findings: [
        { code: "item-dropped", part: "Assistant.turn", name: "operational_mode" },
        { code: "item-dropped", part: "Assistant.mid_turn", name: "turn_state" },
      ],
    },
  },
  {
    release: "d44a9ee",
    to: ["GET /findings view_id=44d14911-8487-541f-b817-5683e5044788 revision=1"],
    reason: "The lander's parts were not run together. Its engine takes the item only while it brakes.",
    right: { findings: [{ code: "item-dropped", part: "Lander.engine", name: "low_altitude" }] },
  },
  {
    release: "d44a9ee",
    to: ["upload Helpdesk again"],
    reason: "An agent's handoff lacked its loop.",
    right: { changes: { created: 2, updated: 2, deleted: 2 } },
  },
  {
    release: "3e064db",
    to: ['POST /reach view_id=Login {"condition":"barred"}', 'POST /reach view_id=Helpdesk {"condition":"answered"}'],
    reason: "The run gave any value to a guard whose code was not read. Login's was impossible.",
    right: { answer: "unknown" },
  },
  {
    release: "3e064db",
    to: ["upload Player again"],
    reason: "XState's `after` was stored as an event with no time.",
    right: { changes: { created: 0, updated: 1, deleted: 0 } },
  },
  {
    release: "3e064db",
    to: ["GET /findings view_id=Player revision=1"],
    reason: "XState's actions were stored as names, and any of them may raise an event.",
    right: { findings: undecided('"Player"') },
  },
  {
    release: "3e064db",
    to: [
      'POST /reach view_id=Airlock {"condition":"inner=open and outer=open"}',
      'POST /reach view_id=Crane {"condition":"hoist=lifting and brake=on"}',
    ],
    reason: ONLY_DIGESTS,
    right: { answer: "unknown" },
  },
  {
    release: "3e064db",
    to: ["GET /scenarios view_id=Airlock", "GET /scenarios view_id=Crane"],
    reason: ONLY_DIGESTS,
    right: { "scenarios.0.verdict": "unknown", "scenarios.0.message": undefined },
  },
  {
    release: "3e064db",
    to: ["GET /findings view_id=Crane revision=1"],
    reason: ONLY_DIGESTS,
    right: { findings: CRANE_FINDINGS },
  },
  {
    release: "3e064db",
    to: ["GET /findings view_id=Airlock revision=1"],
    reason: ONLY_DIGESTS,
    right: {
      findings: [
        ...undecided(
          "one_door_at_a_time",
          "way_back_in",
          "going_out",
          '"inner" and "chamber"',
          '"chamber" and "outer"',
        ),
        toSibling("let_out"),
      ],
    },
  },
  {
    release: "3e064db",
    to: ["check airlock.py:Airlock --format json"],
    reason: "tg-model gives the outer door the inner one's machine, and lets the chamber send to neither.",
    right: {
      findings: [
        { code: "runtime-differs", severity: "error", part: "Airlock.outer" },
        { code: "rule-broken", name: "one_door_at_a_time", line: 48, steps: { length: 3 } },
        toSibling("let_out"),
        ...Array(4).fill({ code: "item-dropped" }),
      ],
    },
  },
  {
    release: "3e064db",
    to: ["check crane.json --format json"],
    reason: ONLY_DIGESTS,
    right: {
      findings: CRANE_FINDINGS,
      verdicts: Array(3).fill({ verdict: "unknown" }),
    },
  },
  {
    release: "3e064db",
    to: ["GET /table view_id=Crane kind=requirements"],
    reason: ONLY_DIGESTS,
    right: { "rows.0.4": "rule no_lift_on_brake (unknown)", "rows.0.5": "unknown" },
  },
  {
    release: "3e064db",
    to: ["upload Login again"],
    reason: "Its `<assign>` was not read. The action now has its statement.",
    right: { "changes.updated": 1 },
  },
  {
    release: "3e064db",
    to: ["export oven.yaml --format sysml"],
    reason: "What SysML has no words for stood in comments, so the text meant another machine. It is now metadata.",
    right: {
      "lines.0": '// SysML has no history state, so other tools enter the default every time: "Oven::resume".',
      "lines.2":
        '// SysML has no transition that stays in its state, so to other tools it leaves and enters again: "Oven::holding".',
      "lines.37":
        "transition first holding accept tick do action { perform measure; then perform log; } then holding {",
      "lines.38": "@Internal;",
      "lines.44": "transition first dark accept ready then lit {",
      "lines.48": "state resume {",
      "lines.49": "@History { deep = true; }",
      "lines.50": "transition first resume then cooking {",
    },
  },
  {
    release: "3e064db",
    to: ["GET /state-view view_id=Site.gate format=sysml"],
    reason: "A part performs a `perform action` by itself, so the gate sent its items with no transition.",
    right: { "lines.10": "action announce {", "lines.13": "action dim {" },
  },
];
