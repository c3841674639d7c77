/** One unit's type: 10 states, 14 transitions, 10 actions, 6 control nodes and 17 successions. */
function unit(number, firstGuard) {
  const mode = (index) => `mode_${index % 10}`;
  const step = (index) => `step_${index}`;
  const range = (length) => Array.from({ length }, (_, index) => index);
  return {
    states: range(10).map((index) => ({ name: mode(index), initial: index === 0 })),
    transitions: range(14).map((index) => ({
      from: mode(index),
      to: mode(index < 10 ? index + 1 : 0),
      event: `ev_${number}_${index}`,
      ...(index % 4 === 0 && { guard: index === 0 ? firstGuard : "ready", effect: step(9) }),
    })),
    actions: range(10).map((index) => (index === 1 ? { name: step(1), then: "check" } : step(index))),
    sequences: [{ name: "begin", steps: [step(0), step(1)] }],
    decisions: [
      {
        name: "check",
        branches: [
          { guard: "ready", to: step(2) },
          { guard: "late", to: step(3) },
        ],
        default: step(4),
        merge: "checked",
      },
    ],
    merges: [{ name: "checked", then: "split" }],
    fork_joins: [{ name: "split", branches: [[step(5), step(6)], [step(7)]], then: step(8) }],
  };
}

export const RECORDS_A_UNIT = 57;
export const UNITS_A_GROUP = 50;

/** A fleet of units in groups, each unit with a type of its own. `guards` replaces one guard of some units. */
export function fleet(units, guards = {}) {
  const types = { "fleet.Group": {} };
  const groups = [];
  for (let number = 0; number < units; number++) {
    types[`fleet.Unit${number}`] = unit(number, guards[number] ?? "ready");
    if (number % UNITS_A_GROUP === 0) groups.push({ name: `group_${groups.length}`, type: "fleet.Group", parts: [] });
    groups.at(-1).parts.push({ name: `unit_${number}`, type: `fleet.Unit${number}` });
  }
  return { format: "behavior-bundle/1", types, root: { name: "Fleet", type: "fleet.Group", parts: groups } };
}

export function unitPath(number) {
  return `Fleet.group_${Math.floor(number / UNITS_A_GROUP)}.unit_${number}`;
}
