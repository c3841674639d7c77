import { connect } from "../support/models.ts";

export const PARTS = 12;

/**
 * One generation of a model. Its number stands in each part that it changes, so a view tells which generations it
 * was made from. Names come and go, so that an upload creates, updates and deletes.
 */
export function generation(name, number) {
  const types = { Root: { label: `g${number}`, edges: [connect("p0.out", "p1.in")] } };
  for (let part = 0; part < PARTS; part++) {
    // The last parts change seldom, so that most uploads skip some.
    const own = part < PARTS - 3 ? number : number - (number % 5);
    const names = Array.from({ length: 6 }, (_, index) => `n${index + (own % 3)}`);
    types[`p${part}`] = {
      states: names.map((state, index) => ({ name: state, initial: index === 0, doc: `g${own}` })),
      transitions: names.map((from, index) => ({
        from,
        to: names[(index + 1) % 6],
        event: "k",
        guard: `g${own}`,
        effect: names[0],
      })),
      actions: names.map((action, index) => ({
        name: action,
        then: names[index + 1],
        doc: `g${own}`,
        emits: index === 5 ? "k" : undefined,
      })),
    };
  }
  const parts = Array.from({ length: PARTS }, (_, part) => ({ name: `p${part}`, type: `p${part}` }));
  return { types, root: { name, type: "Root", parts } };
}
