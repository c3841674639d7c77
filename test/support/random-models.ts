// Seeded random bundles. Names come from small pools, so that two models of one series share many elements.

export function seededRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return ((state ^ (state >>> 15)) >>> 0) / 2 ** 32;
  };
  const int = (below) => Math.floor(next() * below);
  const shuffle = (list) =>
    list
      .map((entry) => [next(), entry])
      .sort(([a], [b]) => a - b)
      .map(([, entry]) => entry);
  return {
    int,
    shuffle,
    pick: (list) => list[int(list.length)],
    maybe: (value, chance = 0.5) => (next() < chance ? value : undefined),
    some: (list, least = 0) => shuffle(list).slice(0, least + int(list.length - least + 1)),
    times: (most, make) => Array.from({ length: int(most + 1) }, (_, index) => make(index)),
  };
}

const STATES = ["idle", "Idle", "a.b", "`); DETACH DELETE n //", "待机", "__proto__", "nul\u0000"];
const ACTIONS = ["start", "done", "f__fork", "load", "$x", "run", "wait"];
const KINDS = ["ping", "pong", "data"];
const GUARDS = ["g1", "g2", "g3"];
const PORTS = ["in", "out"];
const PARTS = ["p", "q", "r"];
const TYPES = ["A", "B", "C"];

function randomType(random) {
  const { pick, maybe, some, times } = random;
  const states = some(STATES);
  const actions = some(ACTIONS);
  const type = {
    label: maybe(pick(["One", "Two"])),
    item_kinds: some(KINDS),
    states: states.map((name, index) => ({
      name,
      initial: index === 0,
      parent_state: maybe(pick(states.slice(0, index)), 0.3),
      doc: maybe(pick(["x", "y"]), 0.2),
    })),
  };
  const transitions = times(states.length * 2, () => ({
    from: pick(states),
    to: pick(states),
    event: maybe(pick(KINDS), 0.9),
    guard: maybe(pick(GUARDS)),
    effect: maybe(pick(actions)),
    priority: maybe(random.int(3), 0.2),
  }));
  type.transitions = [
    ...new Map(transitions.map((t) => [JSON.stringify([t.from, t.to, t.event, t.guard]), t])).values(),
  ];
  if (actions.length === 0) return type;

  const decisions = some(["d", "e"]);
  const merges = some(["m", "n"]);
  const forks = some(["f"]);
  const any = () => pick([...actions, ...decisions, ...merges, ...forks]);
  return {
    ...type,
    actions: actions.map((name, index) => ({
      name,
      then: maybe(any(), 0.4),
      parent_action: maybe(pick(actions.slice(0, index)), 0.2),
      emits: maybe({ item_kind: pick(KINDS), port: maybe(pick(PORTS)) }, 0.3),
    })),
    decisions: decisions.map((name) => ({
      name,
      branches: some(GUARDS, 1).map((guard) => ({ guard, to: any() })),
      default: maybe(any()),
      merge: maybe(pick(merges)),
    })),
    merges: merges.map((name) => ({ name, then: maybe(any()) })),
    fork_joins: forks.map((name) => ({
      name,
      branches: [some(actions).slice(0, 2), some(actions).slice(0, 2)],
      then: maybe(any()),
    })),
    sequences: some(["s", "t"]).map((name) => ({ name, steps: some(actions, 1).slice(0, 3) })),
    successions: times(1, () => ({ from: any(), to: any(), label: maybe("note") })),
  };
}

/** Some parts have explicit ids from a small pool, so that between two models an id can move or change its kind. */
function randomTree(random) {
  const ids = random.shuffle(["id-1", "id-2", "id-3", "id-4"]);
  const takeId = () => random.maybe(true, 0.3) && ids.pop();
  const part = (name, depth) => {
    const portId = takeId();
    return {
      name,
      type: random.pick(TYPES),
      stable_id: takeId() || undefined,
      ports: portId ? { out: portId } : undefined,
      parts: depth > 0 ? random.some(["x", "y"]).map((child) => part(child, depth - 1)) : [],
    };
  };
  const parts = random.some(PARTS, 1).map((name) => part(name, 1));
  const paths = [
    [],
    ...parts.flatMap(({ name, parts: below }) => [[name], ...below.map((child) => [name, child.name])]),
  ];
  const end = () => ({ path: [...random.pick(paths), random.pick(PORTS)] });
  const edges = random.times(5, () => ({
    source: end(),
    target: end(),
    carrying: random.maybe(random.pick([...KINDS, "power"])),
  }));
  return { root: { name: "M", type: "Root", parts }, edges };
}

export function randomModel(random) {
  const { root, edges } = randomTree(random);
  const types = Object.fromEntries(TYPES.map((name) => [name, randomType(random)]));
  return { format: "behavior-bundle/1", types: { ...types, Root: { edges } }, root };
}

/** A copy of `model` with one edit, small or large. */
export function randomEdit(random, model) {
  const next = structuredClone(model);
  const name = random.pick(TYPES);
  const edits = [
    () => Object.assign(next.types, { [name]: randomType(random) }),
    () => next.types[name].transitions.pop(),
    () => Object.assign(next.types[name].transitions[0] ?? {}, { guard: `edited ${random.int(1e9)}` }),
    () => Object.assign(next.types[name].states[0] ?? {}, { doc: random.maybe("edited") }),
    () => Object.assign(random.pick(next.root.parts), { type: name }),
    () => next.types.Root.edges.pop(),
    () => Object.assign(next.root, { stable_id: random.maybe("other-root") }),
    () => {
      const { root, edges } = randomTree(random);
      next.root = root;
      next.types.Root.edges = edges;
    },
  ];
  random.pick(edits)();
  return next;
}

/** The same model with its declarations in another order. Steps keep theirs, which is their meaning. */
export function reordered(random, model) {
  const shuffleLists = (type) =>
    Object.fromEntries(
      Object.entries(type).map(([key, value]) => [key, Array.isArray(value) ? random.shuffle(value) : value]),
    );
  const shuffleParts = (part) => ({ ...part, parts: random.shuffle(part.parts.map(shuffleParts)) });
  const types = random.shuffle(Object.entries(model.types)).map(([name, type]) => [name, shuffleLists(type)]);
  return { ...model, types: Object.fromEntries(types), root: shuffleParts(model.root) };
}
