import { expect, it } from "vitest";
import { canonicalJson } from "../../src/model/encoding.ts";
import { contentHash } from "../../src/model/ids.ts";
import { encodeOutline, partFingerprint } from "../../src/records/outline.ts";
import { toRows } from "../../src/store/graph-kinds.ts";
import { sealOf } from "../../src/store/seal.ts";
import { packsOf } from "../../src/store/type-packs.ts";
import { fleet } from "../support/fleet.ts";
import { example, flawsOf, onePart, toggle, walk } from "../support/models.ts";
import { randomModel, reordered, seededRandom } from "../support/random-models.ts";

const SEEDS = Array.from({ length: 200 }, (_, seed) => seed);

it("keeps the ids that users' databases hold", () => {
  const view = walk(toggle()).stateView();
  expect([view.part.id, ...view.states.map((state) => state.id), view.transitions[0].id]).toMatchInlineSnapshot(`
    [
      "e8720530-52fe-8732-8fc5-b9efb3ceb6ca",
      "5d3cd53e-b103-8e43-8b4a-dd9d381a37a4",
      "5d3cd53e-b103-8e43-89ce-6f36a7f89c15",
      "5d3cd53e-b103-8e43-8d17-65176db25420",
    ]
  `);
});

it("keeps the hashes and seals that users' databases hold", () => {
  const { outline, records } = walk(example("pump-station.yaml"));
  const seals = outline.parts.map((part) => sealOf(partFingerprint(outline, part), toRows(records.get(part.id))));
  expect(contentHash(encodeOutline(outline) + seals), "Raise RULES_VERSION, or add a migration.").toMatchInlineSnapshot(
    `"35cf2f0c79e730704346373eb83197be"`,
  );
});

it("writes an outline with its keys sorted", () => {
  for (const seed of SEEDS.slice(0, 30)) {
    const { outline } = walk(randomModel(seededRandom(seed)));
    Object.assign(outline.parts[0], { label: "é", anchor: "a", sets_below: true, variables: 1, values: [["x", 0]] });
    expect(encodeOutline(outline)).toBe(canonicalJson(outline));
  }
});

it("keeps the packs that users' archives hold, and changes few of them in an edit", () => {
  const packs = (model) => new Set([...packsOf(walk(model).outline).values()].map((pack) => pack.hash));
  const before = packs(fleet(300));
  expect([before.size, contentHash([...before].join())], "Add a migration.").toMatchInlineSnapshot(`
    [
      12,
      "42d1507cc16ebbd12a165acf000a6bcd",
    ]
  `);
  for (const unit of [0, 150, 299]) {
    expect([...packs(fleet(300, { [unit]: "edited" }))].filter((hash) => !before.has(hash)).length).toBeOneOf([1, 2]);
  }
});

it("keeps a transition's id when its guard changes", () => {
  const [before] = walk(toggle("old")).stateView().transitions;
  const [after] = walk(toggle("new")).stateView().transitions;
  expect(after).toEqual({ ...before, guard: "new" });
});

it("tells a user's action from the control node of that name, and two instances of a type apart", () => {
  const T = {
    actions: [{ name: "start", then: "x" }, "x__fork"],
    fork_joins: [{ name: "x", branches: [["x__fork"]] }],
  };
  const parts = ["left", "right"].map((name) => ({ name, type: "T" }));
  const view = walk({ types: { T, Root: {} }, root: { name: "M", type: "Root", parts } }).actionView();
  expect(new Set([...view.actions, ...view.control_nodes].map((node) => node.id)).size).toBe(12);
});

it("tells a name with a dot from a nested name", () => {
  const { states } = walk(onePart({ states: ["a", { name: "b", parent_state: "a" }, "a.b"] })).stateView();
  expect(new Set(states.map((state) => state.id)).size).toBe(3);
});

it("changes no node's id when declarations are reordered", () => {
  const nodesOf = ({ records }) =>
    [...records.values()]
      .flatMap((part) => [...part.states, ...part.actions, ...part.control_nodes])
      // A loop is entered at its first-declared action, so the order decides which of its levels needs a start.
      .filter((node) => node.node_type !== "start")
      .map(({ stable_id, name }) => `${stable_id} ${name}`)
      .sort();
  for (const seed of SEEDS) {
    const random = seededRandom(seed);
    const model = randomModel(random);
    expect(nodesOf(walk(reordered(random, model))), `seed ${seed}`).toEqual(nodesOf(walk(model)));
  }
});

it("gives closed, ordered views of every part and action, and counts records rightly in advance", () => {
  for (const seed of SEEDS) {
    const model = walk(randomModel(seededRandom(seed)));
    for (const { id, size } of model.outline.parts) {
      const records = model.records.get(id);
      const views = [
        model.stateView(id, { depth: 2 }),
        model.actionView(id),
        model.actionView(id, { depth: 0, hideEffectOnly: true }),
        ...records.actions.flatMap(({ stable_id: actionId }) => [
          model.actionView(id, { actionId }),
          model.actionView(id, { actionId, depth: 0 }),
        ]),
      ];
      expect(views.flatMap(flawsOf), `seed ${seed}`).toEqual([]);
      expect(Object.values(records).flat().length, `seed ${seed}`).toBe(size);
    }
  }
});
