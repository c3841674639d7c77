import { checkModel } from "../../src/index.ts";

/**
 * A machine from lines such as `idle > busy: go [n < 3] / n := n + 1`. The first state is initial. In brackets stands an
 * `if`, `else`, or after `@` a guard's name. States whose names end in `?` are choices. In the place of an event, `+5s` is
 * a timer, and `+2s..5s` or `+2s..` one with a window.
 */
export function machine(lines, more = {}) {
  const moves = lines.map((line) => /^(\S+) > (\S+):\s*([^\s[/]*)\s*(?:\[(.+?)\])?\s*(?:\/ (.+))?$/.exec(line));
  const guardOf = (text) =>
    text === "else" ? { else: true } : text?.startsWith("@") ? { guard: text.slice(1) } : { if: text };
  const triggerOf = (event) => {
    const ends = event.slice(1).split("..");
    return event.startsWith("+") ? { after: ends.length > 1 ? ends.map((end) => end || null) : ends[0] } : { event };
  };
  return {
    states: [...new Set(moves.flatMap(([, from, to]) => [from, to]))].map((name, index) => ({
      name,
      initial: index === 0,
      kind: name.endsWith("?") ? "choice" : undefined,
    })),
    transitions: moves.map(([, from, to, event, guard, code], index) => ({
      from,
      to,
      ...triggerOf(event),
      ...guardOf(guard),
      effect: code && `act${index}`,
    })),
    actions: moves.flatMap((move, index) => (move[5] ? { name: `act${index}`, do: move[5] } : [])),
    ...more,
  };
}

export const serious = (opened) =>
  opened.findings().flatMap(({ severity, code, name }) => (severity === "note" ? [] : `${severity} ${code} ${name}`));
export const verdicts = ({ model }) => checkModel(model).verdicts.map(({ verdict }) => verdict);
