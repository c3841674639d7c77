import { machine } from "./data-machines.ts";
import { connect } from "./models.ts";

// Systems of any size with far too many configurations to list. Each gives its bundle, and a condition that never holds.

const range = (length) => [...Array(length).keys()];

/** `parts` are names with their types and values, and `wires` pairs of ports. */
function wired(types, parts, wires) {
  return {
    types: { ...types, Top: { edges: wires.map(([source, target]) => connect(source, target)) } },
    root: { name: "M", type: "Top", parts: parts.map(([name, type, values]) => ({ name, type, values })) },
  };
}

/** Stations hand work on, and a jam holds them all. So two are never jammed at once. */
export function line(count) {
  const Station = machine([
    "empty > loaded: offer / send taken via back",
    "loaded > working: start",
    "working > done: finish / send offer via on",
    "done > done: ask / send offer via on",
    "done > empty: taken / send ask via back",
    "working > jammed: jam / send jam_seen via up",
    "jammed > held_empty: clear / send cleared via up",
    "empty > held_empty: hold",
    ...["loaded", "working", "done"].map((state) => `${state} > held_full: hold`),
    "held_empty > empty: release",
    "held_full > loaded: release",
    "done > done: poll / send offer via on",
  ]);
  const Control = machine([
    "running > running: feed / send offer via on",
    "running > stopped: jam_seen / send hold via all",
    "stopped > ready: cleared",
    "ready > running: restart / send release via all",
    "running > running: offer / send taken via back",
  ]);
  const names = range(count).map((index) => `s${index}`);
  const chain = ["control", ...names, "control"];
  const wires = [
    ...chain.slice(1).map((name, index) => [`${chain[index]}.on`, `${name}.in`]),
    ...chain.slice(2).map((name, index) => [`${name}.back`, `${chain[index + 1]}.in`]),
    ...names.map((name) => ["control.all", `${name}.in`]),
    ...names.map((name) => [`${name}.up`, "control.in"]),
  ];
  const parts = [["control", "Control"], ...names.map((name) => [name, "Station"])];
  return { bundle: wired({ Station, Control }, parts, wires), never: "s0=jammed and s1=jammed" };
}

/** A hub stops all its leaves when one of them trips, and starts them again. */
export function star(count) {
  const Leaf = machine([
    "idle > warm: heat",
    "warm > hot: heat",
    "hot > idle: vent",
    "hot > tripped: trip / send alarm via up",
    ...["idle", "warm", "hot"].map((state) => `${state} > off: stop`),
    "off > idle: go",
    "tripped > idle: go",
  ]);
  const Hub = machine(["on > halted: alarm / send stop via all", "halted > on: reset / send go via all"]);
  const names = range(count).map((index) => `l${index}`);
  const wires = names.flatMap((name) => [
    ["hub.all", `${name}.in`],
    [`${name}.up`, "hub.in"],
  ]);
  return {
    bundle: wired({ Leaf, Hub }, [["hub", "Hub"], ...names.map((name) => [name, "Leaf"])], wires),
    never: "l0=tripped and l1=hot",
  };
}

/** A token goes up and down a binary tree, whose leaves need it to work. */
export function tree(depth) {
  const moves = [
    "without > holding: token",
    "holding > without: left / send token via l",
    "holding > without: right / send token via r",
  ];
  const Root = machine([moves[1], moves[2], moves[0]]);
  const Branch = machine([...moves, "holding > without: back / send token via up"]);
  const Leaf = machine([
    "idle > eager: want",
    "eager > idle: give_up",
    "idle > idle: token / send token via up",
    "eager > working: token",
    "working > idle: finish / send token via up",
  ]);
  const leaves = 2 ** depth;
  const all = range(2 * leaves).slice(1);
  const parts = all.map((index) => [`n${index}`, index === 1 ? "Root" : index < leaves ? "Branch" : "Leaf"]);
  const wires = all.slice(1).flatMap((index) => [
    [`n${index >> 1}.${index % 2 ? "r" : "l"}`, `n${index}.in`],
    [`n${index}.up`, `n${index >> 1}.in`],
  ]);
  return {
    bundle: wired({ Root, Branch, Leaf }, parts, wires),
    never: `n${leaves}=working and n${2 * leaves - 1}=working`,
  };
}

/** Clients ask an arbiter for a bus, and all hear whom it is granted to. */
export function bus(count) {
  const withId = (name) => ({ name, fields: [{ name: "id", values: range(count) }] });
  const Client = machine(
    [
      "idle > ready: fill",
      "ready > waiting: ask / send request(id: me) via out",
      "waiting > waiting: ask / send request(id: me) via out",
      "waiting > sending: grant [event.id == me]",
      "sending > idle: finish / send release via out",
    ],
    { variables: [{ name: "me", initial: 0 }], events: ["fill", "ask", "finish", withId("grant")] },
  );
  const Arbiter = machine(["free > busy: request / send grant(id: event.id) via all", "busy > free: release"], {
    events: [withId("request"), "release"],
  });
  const parts = [["arbiter", "Arbiter"], ...range(count).map((me) => [`c${me}`, "Client", { me }])];
  const wires = range(count).flatMap((me) => [
    ["arbiter.all", `c${me}.in`],
    [`c${me}.out`, "arbiter.in"],
  ]);
  return { bundle: wired({ Client, Arbiter }, parts, wires), never: "c0=sending and c1=sending" };
}

/** Channels of a sensor and a filter each report to a voter, which counts them. */
export function voter(count) {
  const Sensor = machine(
    ["low > high: rise / send seen via out", "high > low: fall / send gone via out", "low > dead: fail"],
    {
      events: ["rise", "fall", { name: "fail", fault: true }],
    },
  );
  const Filter = machine([
    "quiet > unsure: seen",
    "unsure > quiet: gone",
    "unsure > sure: settle / send yes via out",
    "sure > quiet: gone / send no via out",
  ]);
  const most = count >> 1;
  const Voter = machine(
    [
      `safe > tripped: yes [votes >= ${most}] / votes := votes + 1`,
      "safe > safe: yes [else] / votes := votes + 1",
      "safe > safe: no / votes := votes - 1",
      "tripped > tripped: yes / votes := votes + 1",
      "tripped > tripped: no / votes := votes - 1",
      `tripped > safe: reset [votes <= ${most}]`,
    ],
    { variables: [{ name: "votes", initial: 0, range: [0, count] }] },
  );
  const parts = [
    ["voter", "Voter"],
    ...range(count).flatMap((index) => [
      [`s${index}`, "Sensor"],
      [`f${index}`, "Filter"],
    ]),
  ];
  const wires = range(count).flatMap((index) => [
    [`s${index}.out`, `f${index}.in`],
    [`f${index}.out`, "voter.in"],
  ]);
  const majority = range(most + 1).map((index) => `f${index}=sure`);
  return { bundle: wired({ Sensor, Filter, Voter }, parts, wires), never: ["voter=safe", ...majority].join(" and ") };
}

/** Numbers that swap places. No order of the slots keeps a set of such configurations small, so no search of it ends. */
export function tangle(count) {
  const swaps = range(count).map((index) => {
    const [a, b] = [index, (7 * index + 3) % count].map((each) => `v${each}`);
    return `on > on: swap${index} [${a} != ${b}] / let old = ${a}; ${a} := v${(index + 1) % count}; v${(index + 1) % count} := old`;
  });
  const variables = range(count).map((index) => ({ name: `v${index}`, initial: index }));
  return {
    types: { T: machine([...swaps, "on > never: stop [v0 == v1]"], { variables }) },
    root: { name: "M", type: "T" },
  };
}

/** The same system with its parts in another order. */
export function shuffled({ bundle, never }, random) {
  return { bundle: { ...bundle, root: { ...bundle.root, parts: random.shuffle(bundle.root.parts) } }, never };
}
