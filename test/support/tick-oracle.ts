// A plain search in ticks, which shares no code with the product. A plan is regions of three states each, around one
// variable `v`. A move has `from`, `to`, and an `event` or `after: [low, high]`; and perhaps `needs`, `sets` and `fault`.

export function randomPlan(random) {
  const regions = Array.from({ length: 2 + random.int(2) }, (_, region) =>
    [0, 1, 2, ...Array.from({ length: random.int(3) }, () => random.int(3))].map((from, index) => {
      const low = random.int(4);
      const high = [low, low, low + 1 + random.int(2), null][random.int(4)];
      return {
        from,
        to: index < 3 && random.maybe(true, 0.8) ? (from + 1) % 3 : random.int(3),
        ...(random.maybe(true, 0.6)
          ? { after: [low, high === 0 ? 1 : high] }
          : { event: `e${region}${index}`, fault: random.maybe(true, 0.3) }),
        needs: random.maybe(true, 0.3) ? random.int(2) : undefined,
        sets: random.maybe(true, 0.4) ? random.int(2) : undefined,
      };
    }),
  );
  // Two transitions of one state with the same `after` would share a timer.
  const keyOf = ({ from, after, event }) => JSON.stringify([from, after, event]);
  return regions.map((moves) => [...new Map(moves.map((move) => [keyOf(move), move])).values()]);
}

export function typeOfPlan(plan, rules) {
  const moves = plan.flatMap((own, region) => own.map((move) => ({ ...move, region })));
  return {
    variables: [{ name: "v", initial: 0 }],
    states: [
      { name: "all", initial: true, is_parallel: true },
      ...plan.flatMap((_, region) => [
        { name: `r${region}`, parent_state: "all" },
        ...[0, 1, 2].map((state) => ({ name: `s${region}${state}`, parent_state: `r${region}`, initial: state === 0 })),
      ]),
    ],
    events: moves.flatMap(({ event, fault }) => (event ? { name: event, fault } : [])),
    actions: [0, 1].map((value) => ({ name: `set${value}`, do: `v := ${value}` })),
    transitions: moves.map(({ region, from, to, event, after, needs, sets }) => ({
      from: `s${region}${from}`,
      to: `s${region}${to}`,
      event,
      after: after?.map((seconds) => (seconds === null ? null : `${seconds} s`)),
      if: needs === undefined ? undefined : `v == ${needs}`,
      effect: sets === undefined ? undefined : `set${sets}`,
    })),
    rules,
  };
}

/**
 * Every configuration, with its edges. `watch` gives what a monitor remembers after an edge, or null to bar the edge.
 * A second has `scale` ticks.
 */
export function searchTicks(plan, watch = () => 0, scale = 1) {
  const fresh = (region, state) => plan[region].map(({ from, after }) => (after && from === state ? 0 : null));
  const first = { states: plan.map(() => 0), v: 0, ages: plan.map((_, region) => fresh(region, 0)) };
  const nodes = new Map();
  function nodeOf(config, memory) {
    const key = JSON.stringify([config.states, config.v, config.ages, memory]);
    if (!nodes.has(key)) nodes.set(key, { ...config, memory, edges: [] });
    return nodes.get(key);
  }
  nodeOf(first, watch(undefined, first, {}));
  for (const node of nodes.values()) {
    const { states, v, ages } = node;
    function add(config, label) {
      const memory = watch(node.memory, config, label);
      if (memory !== null) node.edges.push({ ...label, to: nodeOf(config, memory) });
    }
    let canWait = true;
    for (const [region, moves] of plan.entries()) {
      for (const [index, { from, to, event, fault, after, needs = v, sets = v }] of moves.entries()) {
        const age = ages[region][index];
        if (from !== states[region] || (after && (age === null || age < after[0] * scale))) continue;
        if (after && after[1] !== null && age === after[1] * scale) canWait = false;
        if (needs === v)
          add(
            { states: states.with(region, to), v: sets, ages: ages.with(region, fresh(region, to)) },
            { event, fault },
          );
        else if (after) add({ states, v, ages: ages.with(region, ages[region].with(index, null)) }, {});
      }
    }
    const older = (age, [low, high]) => (high === null ? Math.min(age + 1, low * scale) : age + 1);
    const later = ages.map((own, region) =>
      own.map((age, index) => (age === null ? null : older(age, plan[region][index].after))),
    );
    if (canWait) add({ states, v, ages: later }, { isTick: true });
  }
  return [...nodes.values()];
}

/** Those of the nodes from which edges among them lead to one of `ends`. */
export function leadingTo(nodes, ends) {
  const into = new Map(nodes.map((node) => [node, []]));
  for (const node of nodes) for (const { to } of node.edges) into.get(to)?.push(node);
  const found = new Set(ends);
  for (const node of found) for (const source of into.get(node)) found.add(source);
  return [...found];
}

/** Whether a run can stay among the nodes while time goes on, and each of `given` is taken again and again or is never open. */
export function hasFairCycle(nodes, [event, ...given], needed = [({ isTick }) => isTick]) {
  if (event) {
    const isIt = (edge) => edge.event === event;
    const closed = nodes.filter(({ edges }) => !edges.some(isIt));
    return hasFairCycle(closed, given, needed) || hasFairCycle(nodes, given, [...needed, isIt]);
  }
  for (let left = nodes, before = -1; ; before = left.length, left = shrink(left, needed)) {
    if (left.length === before) return left.length > 0;
  }
}

function shrink(nodes, needed) {
  return needed.reduce((left, isNeeded) => {
    const inside = new Set(left);
    return leadingTo(
      left,
      left.filter(({ edges }) => edges.some((edge) => isNeeded(edge) && inside.has(edge.to))),
    );
  }, nodes);
}
