import { describe, expect, it } from "vitest";
import { allNodes } from "../../src/render/diagram/diagram.ts";
import { framingOf } from "../../src/render/diagram/framing.ts";
import { diagramOf } from "../../src/render/diagram/view-diagram.ts";
import { compareViews } from "../../src/views/compare-views.ts";
import { onePart, walk } from "../support/models.ts";
import { nestedMachine } from "../support/nested-machine.ts";

const view = walk(onePart(nestedMachine())).stateView();
const named = (diagram) => allNodes(diagram.nodes).filter(({ name }) => name);
const namesIn = (diagram) => named(diagram).map(({ name }) => name);
const nodeIn = (diagram, name) => named(diagram).find((node) => node.name === name);
const textsBetween = (diagram, from, to) =>
  diagram.edges
    .filter(({ source, target }) => source === nodeIn(diagram, from).id && target === nodeIn(diagram, to).id)
    .map(({ texts }) => texts);

describe("a fold", () => {
  it("gathers the arrows of its inside, apart from its own, and says where they really end", () => {
    const diagram = diagramOf(view, { fold: ["mode0", "mode4"] });
    expect(nodeIn(diagram, "mode4")).toMatchObject({ details: ["40 states inside"], children: undefined });
    expect(textsBetween(diagram, "mode4", "mode0")).toEqual(
      expect.arrayContaining([["switch"], ["fail\n(from s438 to s004)"]]),
    );
    expect(textsBetween(diagram, "s138", "mode0")).toEqual([["fail\n(to s004)"]]);
  });

  it.each([{ fold: ["auto"] }, { fold: ["auto"], unfold: ["s213"] }, { fold: ["mode1", "phase13", "phase00"] }])(
    "loses no element and shows none twice, with %j",
    (framing) => {
      const { nodes, edges } = diagramOf(view, framing);
      const drawn = allNodes(nodes);
      const ids = [...drawn, ...edges].flatMap(({ id, ids = [id], hides = [] }) => [...ids, ...hides]);
      const own = [...view.states, ...view.transitions].map(({ id }) => id);
      expect(ids.filter((id) => own.includes(id)).sort()).toEqual(own.sort());
      expect(drawn.map(({ id }) => id)).toEqual(
        expect.arrayContaining(edges.flatMap(({ source, target }) => [source, target])),
      );
    },
  );

  it("by `auto` leaves whole levels, and what `unfold` names", () => {
    expect(namesIn(diagramOf(view, { fold: ["auto"] }))).toEqual(["mode0", "mode1", "mode2", "mode3", "mode4"]);
    const names = namesIn(diagramOf(view, { fold: ["auto"], unfold: ["phase21.s213"] }));
    expect(names.filter((name) => name.startsWith("s"))).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8].map((n) => `s21${n}`));
  });

  it("by `auto` opens at a change, and one that hides a change is marked", () => {
    const compared = compareViews(view, walk(onePart(nestedMachine("begin"))).stateView());
    expect(namesIn(diagramOf(compared, { fold: ["auto"] }))).toContain("s001");
    const folded = diagramOf(compared, { fold: ["mode0", "mode1"] });
    expect(nodeIn(folded, "mode0")).toMatchObject({
      change: "updated",
      details: ["40 states inside", "2 changes inside"],
    });
    expect(nodeIn(folded, "mode1").change).toBeUndefined();
  });
});

it("shows near a state what leads there, and where it and the states around it lead", () => {
  const diagram = diagramOf(view, { near: "s213" });
  expect(namesIn(diagram).sort()).toEqual(["mode2", "mode3", "phase21", "phase22", "s212", "s213", "s214"]);
  expect(nodeIn(diagram, "s214").details).toEqual(["1 more arrow"]);
  expect(nodeIn(diagram, "mode3").details).toEqual(["40 more inside", "1 more arrow"]);
  expect(namesIn(diagramOf(view, { near: "s213", reach: 2 }))).toContain("s215");
});

it("refuses a name that the picture lacks, and a format that cannot fold", () => {
  expect(() => diagramOf(view, { fold: ["mod0"] })).toThrow('The picture has no "mod0". Did you mean "mode0"?');
  expect(() => framingOf({ near: "s213" }, "mermaid")).toThrow("need the format `svg`, `layout` or `dot`");
});
