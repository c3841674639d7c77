// Seeded random XState machines with data, as source text.

export const EVENTS = ["a", "b", "c", "d"];

const CONTEXT = '{ n: 0, m: 2, on: false, mode: "x", last: null, box: { size: 1, open: true }, user: null, list: [] }';

/** The source of a machine, and the steps to run it with. Numbers stay whole, so that both engines round alike. */
export function randomMachine(random) {
  const one = (...makers) => random.pick(makers)();
  const nodes = [];

  const number = (depth = 0) =>
    one(
      () => String(random.int(4)),
      () => random.pick(["context.n", "context.m", "context.box.size", "context.list.length"]),
      () => random.pick(["context.n", "(event.v ?? 1)", "(context.last ?? 0)", "(context.user?.age ?? 3)"]),
      () => (depth > 1 ? "1" : `(${number(depth + 1)} ${random.pick(["+", "-", "*"])} ${number(depth + 1)}) % 5`),
      () => (depth > 0 ? "2" : `(${test(1)} ? ${number(2)} : ${number(2)})`),
      () => (depth > 0 ? "context.m" : `Math.${random.pick(["min", "max"])}(${number(2)}, ${number(2)})`),
    );
  const test = (depth = 0) =>
    one(
      () => `${number(2)} ${random.pick(["<", ">=", "===", "!=="])} ${number(2)}`,
      () => random.pick(["context.on", "!context.box.open", 'context.mode === "y"', "context.last == null"]),
      () => random.pick(["event.v > 1", "event.v === undefined", "!!context.user", "context.last > 0"]),
      () => (depth > 0 ? "!context.n" : `(${test(1)} ${random.pick(["&&", "||"])} ${test(1)})`),
    );
  const change = () =>
    one(
      () => ["n", number()],
      () => ["m", number()],
      () => ["on", test()],
      () => ["mode", `${test(1)} ? "x" : "y"`],
      () => ["last", random.pick(["null", "context.n", `${test(1)} ? null : context.m`])],
      () => ["box", `({ ...context.box, ${random.pick([`size: ${number(1)}`, "open: !context.box.open"])} })`],
      () => ["user", random.pick(["null", `({ age: ${number(1)} })`])],
      () => ["list", random.pick(["[]", "[...context.list, 1]"])],
    );
  const changes = () => [...new Map([change(), ...random.times(2, change)])];
  const TAKING = "({ context, event }) =>";
  const assignment = () =>
    one(
      () => `{ ${changes().map(([key, value]) => `${key}: ${TAKING} ${value}`)} }`,
      () => `${TAKING} ({ ${random.pick(["", "...context, "])}${changes().map((each) => each.join(": "))} })`,
      () => `${TAKING} { if (${test(1)}) return {}; const { n } = context; return { m: n, n: ${number(1)} }; }`,
    );
  // Only `a` and `b` give rise to other events, so that few steps are endless.
  const given = () => `{ type: "${random.pick(["c", "d"])}"${random.pick(["", `, v: ${number(1)}`])} }`;
  const inState = () => `stateIn("#${random.pick(nodes.slice(1).filter(({ type }) => type !== "history")).id}")`;
  const guard = (depth = 0) =>
    one(
      () => `${TAKING} ${test()}`,
      () => `${TAKING} ${test()}`,
      () => random.pick(['"small"', `{ type: "over", params: ${TAKING} ({ limit: ${number(2)} }) }`]),
      inState,
      () => (depth > 0 ? '"small"' : `${random.pick(["and", "or"])}([${guard(1)}, not(${guard(1)})])`),
    );
  const enqueued = (mayRaise) =>
    one(
      () => `enqueue.assign(${assignment()});`,
      () => `enqueue.assign({ ${change().join(": ")} });`,
      () => `enqueue({ type: "add", params: { by: ${number(1)} } });`,
      () => (mayRaise ? `enqueue.raise(${given()});` : "return;"),
    );
  const action = (mayRaise) =>
    one(
      () => `assign(${assignment()})`,
      () => `assign(${assignment()})`,
      () => `{ type: "add", params: { by: ${random.int(3)} } }`,
      () => (mayRaise ? `raise(${TAKING} (${given()}))` : "({ context }) => void String(context.n)"),
      () => (mayRaise ? `sendTo(({ self }) => self, ${TAKING} (${given()}))` : '"unimplemented"'),
      () => {
        const condition = one(test, test, () => `check(${random.pick(['"small"', inState()])})`);
        const [first, second, third] = [0, 1, 2].map(() => enqueued(mayRaise));
        return `enqueueActions(({ context, event, enqueue, check }) => { ${first} if (${condition}) { ${second} } ${third} })`;
      },
    );
  const actions = (most, mayRaise) => `[${random.times(most, () => action(mayRaise))}]`;

  function add(parent, type) {
    const node = { id: `s${nodes.length}`, parent, type, children: [] };
    const depth = parent ? parent.depth + 1 : 0;
    Object.assign(node, { depth });
    nodes.push(node);
    parent?.children.push(node);
    const nests = !type && depth < 3 && (depth === 0 || random.int(10) < (parent.type === "parallel" ? 8 : 4));
    if (!nests) return node;
    node.type = random.int(4) === 0 ? "parallel" : "compound";
    for (let count = 2 + random.int(2); count > 0; count--) add(node);
    if (depth > 0 && random.int(2) === 0) add(node, "history").history = random.pick(["shallow", "deep"]);
    if (node.type === "compound" && random.int(4) === 0) add(node, "final");
    return node;
  }
  const root = add();

  const around = (node) => (node ? [node, ...around(node.parent)] : []);
  function target(source) {
    const own = around(source).flatMap(({ children }) => children.filter(({ type }) => type === "history"));
    const picked = random.pick(own.length > 0 && random.int(4) === 0 ? own : nodes.slice(1));
    const reenter = source.parent && picked.type !== "history" && random.int(5) === 0;
    return `target: "#${picked.id}", ${reenter ? "reenter: true," : ""}`;
  }
  const transition = (source, mayRaise) =>
    `{ ${random.maybe(target(source), 0.8) ?? ""} ${random.maybe(`guard: ${guard()},`) ?? ""} actions: ${actions(2, mayRaise)} }`;

  function spell(node) {
    const { id, type, history, children, parent } = node;
    if (type === "history" || type === "final")
      return `{ id: "${id}", type: "${type}", history: ${history && `"${history}"`} }`;
    const events = random.some([...EVENTS, ...(parent ? ["*", "xstate.done.*"] : [])]).slice(0, parent ? 3 : 1);
    const keys = [
      `id: "${id}"`,
      type === "parallel" ? 'type: "parallel"' : type && `initial: "${children[0].id}"`,
      !parent && `context: ${CONTEXT}`,
      // At the start, `stateIn` in an action goes by other rules.
      random.maybe(`entry: assign(${assignment()})`, 0.3),
      parent && random.maybe(`exit: ${actions(1, false)}`, 0.3),
      `on: { ${events.map((event) => `"${event}": [${[0, 1].slice(random.int(2)).map(() => transition(node, /^[ab]$/.test(event)))}]`)} }`,
      parent &&
        random.maybe(
          `always: { ${random.maybe(target(node), 0.8) ?? ""} guard: ${guard()}, actions: ${actions(1, false)} }`,
          0.12,
        ),
      parent && type && random.maybe(`onDone: ${transition(node, false)}`, 0.4),
      type && `states: { ${children.map((child) => `${child.id}: ${spell(child)}`)} }`,
    ];
    return `{ ${keys.filter(Boolean).join(",\n")} }`;
  }

  const implementations = `{
    guards: { small: ({ context }) => context.n < 2, over: ({ context }, { limit }) => context.m > limit },
    actions: { add: assign({ n: ({ context }, params) => (context.n + params.by) % 5 }) },
  }`;
  const steps = Array.from({ length: 15 }, () => ({ event: random.pick(EVENTS), data: { v: random.int(4) } }));
  return { source: `setup(${implementations}).createMachine(${spell(root)})`, steps };
}
