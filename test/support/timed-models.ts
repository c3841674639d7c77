import { checkModel } from "../../src/index.ts";
import { machine } from "./data-machines.ts";
import { open } from "./systems.ts";

/** A root of this type, with a part for each of the others. */
export function timedBundle(top, parts = {}) {
  return {
    types: { Top: top, ...parts },
    root: { name: "M", type: "Top", parts: Object.keys(parts).map((name) => ({ name, type: name })) },
  };
}

export const timed = (top, parts?) => open(timedBundle(top, parts));

/** Machines as the regions of one, so that they can raise events for each other and share variables. */
export function regions(machines, more = {}) {
  const all = Object.entries(machines).map(([region, lines]) => ({ region, ...machine(lines) }));
  const own = (region, effect) => effect && `${region}_${effect}`;
  return timed({
    states: [
      { name: "all", initial: true, is_parallel: true },
      ...all.flatMap(({ region, states }) => [
        { name: region, parent_state: "all" },
        ...states.map((state) => ({ ...state, parent_state: region })),
      ]),
    ],
    transitions: all.flatMap(({ region, transitions }) =>
      transitions.map((each) => ({ ...each, effect: own(region, each.effect) })),
    ),
    actions: all.flatMap(({ region, actions }) => actions.map((each) => ({ ...each, name: own(region, each.name) }))),
    ...more,
  });
}

/** The verdict on one rule of the root, with its finding if it has one. */
export function judged(rule, top, parts?) {
  const opened = timed({ ...top, rules: [{ name: "r", ...rule }] }, parts);
  const { verdicts, findings } = checkModel(opened.model);
  const { code, steps, loop_from } = findings.find(({ name }) => name === "r") ?? {};
  return { ...opened, verdict: verdicts[0].verdict, message: verdicts[0].message, code, steps, loop_from };
}

/** Fischer's lock. No two regions are ever inside together, if and only if `wait` is more than `delay`. */
export function fischer(count, delay, wait) {
  const all = Array.from({ length: count }, (_, index) => index + 1);
  const pairs = all.flatMap((a) => all.slice(a).map((b) => `(inside${a} and inside${b})`));
  return timedBundle({
    variables: [{ name: "owner", initial: 0 }],
    states: [
      { name: "all", initial: true, is_parallel: true },
      ...all.flatMap((n) => [
        { name: `r${n}`, parent_state: "all" },
        ...["idle", "asking", "waiting", "inside"].map((name) => ({
          name: name + n,
          parent_state: `r${n}`,
          initial: name === "idle",
        })),
      ]),
    ],
    actions: [0, ...all].map((n) => ({ name: `claim${n}`, do: `owner := ${n}` })),
    transitions: all.flatMap((n) => [
      { from: `idle${n}`, to: `asking${n}`, event: `ask${n}`, if: "owner == 0" },
      { from: `asking${n}`, to: `waiting${n}`, after: ["0 ms", `${delay} ms`], effect: `claim${n}` },
      { from: `waiting${n}`, to: `inside${n}`, after: `${wait} ms`, if: `owner == ${n}` },
      { from: `waiting${n}`, to: `idle${n}`, after: `${wait} ms`, else: true },
      { from: `inside${n}`, to: `idle${n}`, event: `leave${n}`, effect: "claim0" },
    ]),
    rules: [{ name: "one_inside", never: pairs.join(" or ") }],
  });
}

/** A lamp that blinks, an oven whose run has both milliseconds and minutes, and an alarm that can ring for ever. */
export const KITCHEN = timedBundle(
  {
    rules: [
      { name: "cools", whenever: "oven=hot", within: "9 min", eventually: "oven=cold" },
      { name: "acked", whenever: "alarm=ringing", eventually: "alarm=quiet", tolerates: 0 },
    ],
  },
  {
    lamp: machine(["on > off: tick / n := 1 - n", "off > on: tick"], {
      variables: [{ name: "n", initial: 0 }],
      events: [{ name: "tick", every: "250 ms" }],
    }),
    oven: machine(["cold > arming: go", "arming > hot: +5ms", "hot > cold: +10min"]),
    alarm: machine([
      "quiet > ringing: smoke",
      "ringing > pause: +2s",
      "pause > ringing: +1s..2s",
      "pause > quiet: ack",
    ]),
  },
);
