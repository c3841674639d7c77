// Seeded random machines with timers and delayed sends. Each can be spelled as people write XState, SCXML or a bundle.
// Delays are short and few, so that many fall due together. `n` records the order in which things happen.

const INPUTS = ["a", "b"];
const LATE = ["x", "y", "z"];
const IDS = ["one", "two"];
const DELAYS = [2, 2, 3, 4];

export function randomTimedMachine(random) {
  const some = (most, make) => Array.from({ length: random.int(most + 1) }, make);
  // Only inputs and a region's first state send, so that the items on their way stay few.
  const action = (maySend) =>
    random.pick([
      { op: "count", by: 1 + random.int(4) },
      { op: "mode", to: 2 + random.int(2) },
      { op: "cancel", id: random.pick(IDS) },
      ...(maySend ? [send(), send(), send()] : []),
    ]);
  const send = () => ({
    op: "send",
    event: random.pick(LATE),
    delay: random.pick([...DELAYS, "mode"]),
    id: random.pick([...IDS, undefined]),
    k: random.pick([1, 2, "mode"]),
  });
  const transition = (targets, trigger, maySend) => ({
    ...trigger,
    target: random.pick([...targets, undefined]),
    guard: random.int(4) === 0 ? random.int(2) : undefined,
    actions: [
      { op: "count", by: LATE.includes(trigger.event) ? "k" : 1 + random.int(4) },
      ...some(1, () => action(maySend)),
    ],
  });
  function level(prefix, isOuter) {
    const names = Array.from({ length: 2 + random.int(2) }, (_, index) => `${prefix}${index}`);
    return names.map((name, index) => ({
      name,
      entry: some(1, () => action(index === 0 && isOuter)),
      exit: some(1, () => action(false)),
      transitions: [
        ...some(2, () => transition(names, { after: random.pick(DELAYS) }, false)),
        ...some(2, () => transition(names, { event: random.pick(INPUTS) }, true)),
        ...some(2, () => transition(names, { event: random.pick(LATE) }, false)),
      ],
      children: isOuter && random.int(3) === 0 ? level(`${name}_`, false) : [],
    }));
  }
  return ["p", "q"]
    .slice(random.int(2))
    .map((name) => ({ name, entry: [], exit: [], transitions: [], children: level(name, true) }));
}

export function randomTimedSteps(random, count) {
  return Array.from({ length: count }, () =>
    random.int(2) ? { wait: `${1 + random.int(4)} ms` } : { event: random.pick(INPUTS) },
  );
}

export const statesOf = (states) => states.flatMap((state) => [state, ...statesOf(state.children)]);

/** SCION orders the entry and exit actions of regions by their depth, so only the last region keeps its inner states. */
export function forScion(regions) {
  const flat = (region) => ({ ...region, children: region.children.map((state) => ({ ...state, children: [] })) });
  return [...regions.slice(0, -1).map(flat), regions.at(-1)];
}

export function asXState(regions) {
  const value = (given) => (given === "mode" ? "context.mode" : given === "k" ? "event.k" : given);
  const delay = (given) => (given === "mode" ? "({ context }) => context.mode" : given === 3 ? '"short"' : given);
  const action = ({ op, by, to, id, event, k, delay: time }) =>
    ({
      count: `assign({ n: ({ context, event }) => (context.n * 2 + ${value(by)}) % 7 })`,
      mode: `assign({ mode: ${to} })`,
      cancel: `cancel("${id}")`,
      send: `${k === 1 ? "sendTo(({ self }) => self, " : "raise("}({ context }) => ({ type: "${event}", k: ${value(k)} }), { delay: ${delay(time)}, id: ${JSON.stringify(id)} })`,
    })[op];
  const transition = ({ target, guard, actions }) =>
    `{ ${target ? `target: "${target}", reenter: true, ` : ""}${guard === undefined ? "" : `guard: ({ context }) => context.n % 2 === ${guard}, `}actions: [${actions.map(action)}] }`;
  const keyed = (transitions, keyOf) =>
    [...new Set(transitions.map(keyOf))]
      .filter(Boolean)
      .map((key) => `${key}: [${transitions.filter((each) => keyOf(each) === key).map(transition)}]`);
  const state = ({ name, entry, exit, transitions, children }) => `${name}: {
    entry: [${entry.map(action)}], exit: [${exit.map(action)}],
    on: { ${keyed(transitions, ({ event }) => event)} },
    after: { ${keyed(transitions, ({ after }) => ({ 3: "short", 4: "long" })[after] ?? after)} },
    ${children.length > 0 ? `initial: "${children[0].name}", states: { ${children.map(state)} }` : ""} }`;
  return `setup({ delays: { short: 3, long: ({ context }) => context.unit * 2 } }).createMachine({
    id: "m", context: { n: 0, mode: 2, unit: 2 }, initial: "all",
    states: { all: { type: "parallel", states: { ${regions.map(state)} } } } })`;
}

/** A state's timer is a send on entry, which is cancelled on exit. */
export function asScxml(regions) {
  const action = ({ op, by, to, id, event, k, delay }) =>
    ({
      count: `<assign location="n" expr="(n * 2 + ${by === "k" ? "_event.data.k" : by}) % 7"/>`,
      mode: `<assign location="mode" expr="${to}"/><assign location="pause" expr="'${to}ms'"/>`,
      cancel: id === "one" ? '<cancel sendid="one"/>' : '<cancel sendidexpr="last"/>',
      send: `<send event="${event}" ${delay === "mode" ? 'delayexpr="pause"' : `delay="${delay / 1000}s"`} ${{ one: 'id="one"', two: 'idlocation="last"' }[id] ?? ""}><param name="k" expr="${k}"/></send>`,
    })[op];
  function state({ name, entry, exit, transitions, children }) {
    const delays = [...new Set(transitions.flatMap(({ after }) => after ?? []))];
    const transition = ({ event, after, target, guard, actions }) =>
      `<transition event="${event ?? `t${after}_${name}`}" ${target ? `target="${target}"` : ""} ${guard === undefined ? "" : `cond="n % 2 === ${guard}"`}>${actions.map(action).join("")}</transition>`;
    const starts = delays.map((delay) => `<send event="t${delay}_${name}" id="t${delay}_${name}" delay="${delay}ms"/>`);
    const stops = delays.map((delay) => `<cancel sendid="t${delay}_${name}"/>`);
    return `<state id="${name}"><onentry>${[...entry.map(action), ...starts].join("")}</onentry>
      <onexit>${[...exit.map(action), ...stops].join("")}</onexit>${[...transitions.map(transition), ...children.map(state)].join("\n")}</state>`;
  }
  return `<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0" datamodel="ecmascript" name="m">
    <datamodel><data id="n" expr="0"/><data id="mode" expr="2"/><data id="pause" expr="'2ms'"/><data id="last" expr="''"/></datamodel>
    <parallel id="all">${regions.map(state).join("")}</parallel></scxml>`;
}

/** With a periodic event too. */
export function asType(regions, semantics) {
  const actions = [];
  const statement = ({ op, by, to, id, event, k, delay }) =>
    ({
      count: `n := (n * 2 + ${by === "k" ? "event.k" : by}) % 7`,
      mode: `mode := ${to}`,
      cancel: `cancel ${id}`,
      send: `send ${event}(k: ${k === "mode" ? 3 : k}) to self after ${delay === "mode" ? 5 : delay} ms${id ? ` as ${id}` : ""}`,
    })[op];
  const named = (list) =>
    list.map((each) => `act${actions.push({ name: `act${actions.length + 1}`, do: statement(each) })}`);
  const declare = (parent_state) => (state, index) => [
    {
      name: state.name,
      parent_state,
      initial: index === 0 && parent_state !== "all",
      entry_actions: named(state.entry),
      exit_actions: named(state.exit),
    },
    ...state.children.flatMap(declare(state.name)),
  ];
  return {
    semantics,
    variables: [
      { name: "n", initial: 0 },
      { name: "mode", initial: 2 },
    ],
    events: [
      { name: "a" },
      { name: "b" },
      { name: "tick", every: "3 ms" },
      ...LATE.map((name) => ({ name, fields: [{ name: "k", type: "number" }] })),
    ],
    states: [{ name: "all", initial: true, is_parallel: true }, ...regions.flatMap(declare("all"))],
    transitions: [
      { from: regions[0].children[0].name, event: "tick", targets: [], effects: named([{ op: "count", by: 5 }]) },
      ...statesOf(regions).flatMap(({ name, transitions }) =>
        transitions.map(({ event, after, target, guard, actions: own }) => ({
          from: name,
          event,
          after: after && `${after} ms`,
          targets: target ? [target] : [],
          if: guard === undefined ? undefined : `n % 2 == ${guard}`,
          effects: named(own),
        })),
      ),
    ],
    actions,
  };
}
