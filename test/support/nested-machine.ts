const range = (length) => Array.from({ length }, (_, index) => index);

/** Five modes of four phases of nine steps: 205 states. Each level is a ring, and each mode can fail from its last step. */
export function nestedMachine(firstEvent = "next") {
  const states = [];
  const transitions = [];
  function ring(names, event, parent_state?) {
    for (const [index, name] of names.entries()) {
      states.push({ name, parent_state, initial: index === 0 });
      transitions.push({
        from: name,
        to: names[(index + 1) % names.length],
        event: name === "s000" ? firstEvent : event,
      });
    }
  }
  ring(
    range(5).map((mode) => `mode${mode}`),
    "switch",
  );
  for (const mode of range(5)) {
    ring(
      range(4).map((phase) => `phase${mode}${phase}`),
      "advance",
      `mode${mode}`,
    );
    for (const phase of range(4))
      ring(
        range(9).map((step) => `s${mode}${phase}${step}`),
        "next",
        `phase${mode}${phase}`,
      );
    if (mode > 0) transitions.push({ from: `s${mode}38`, to: "s004", event: "fail" });
  }
  return { states, transitions };
}
