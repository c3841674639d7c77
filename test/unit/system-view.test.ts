import { expect, it } from "vitest";
import { toMermaid } from "../../src/index.ts";
import { systemViewSchema } from "../../src/records/views.ts";
import { toDot } from "../../src/render/write-view.ts";
import { compareViews } from "../../src/views/compare-views.ts";
import { fleet } from "../support/fleet.ts";
import { connect, walk } from "../support/models.ts";
import { machine } from "../support/systems.ts";

/** A sensor deep in `bus` reports to a logger beside it, and to the ground. */
function craft(toGround = "alarm") {
  const part = (name, type, parts?) => ({ name, type, parts });
  return walk({
    format: "behavior-bundle/1",
    types: {
      Craft: { edges: [connect("bus.sensor.out", "ground.in", toGround)] },
      Bus: { edges: [connect("sensor.out", "logger.in", "reading")] },
      Sensor: { ...machine(`on > on: tick / reading ${toGround}`), ports: ["out"] },
      Sink: { ...machine("on > on: reading", `on > on: ${toGround}`), ports: ["in", "spare"] },
    },
    root: part("M", "Craft", [
      part("bus", "Bus", [part("sensor", "Sensor"), part("logger", "Sink")]),
      part("ground", "Sink"),
    ]),
  });
}

function described({ parts, ports, flows }) {
  const names = new Map([...parts, ...ports].map(({ id, name }) => [id, name]));
  const end = (part, port) =>
    [part, port ?? []]
      .flat()
      .map((id) => names.get(id))
      .join(".");
  return {
    parts: parts.map(({ name, parts_inside, external }) => `${name} ${external ? "outside" : parts_inside}`).sort(),
    flows: flows
      .map((flow) => `${end(flow.source, flow.source_port)} > ${end(flow.target, flow.target_port)}: ${flow.item_kind}`)
      .sort(),
  };
}

it("shows one level, and ends a hidden part's flow at the box that hides it", () => {
  expect(described(systemViewSchema.parse(craft().systemView()))).toEqual({
    parts: ["M 4", "bus 2", "ground 0"],
    flows: ["bus > ground.in: alarm"],
  });
});

it("shows further levels, with flows from port to port", () => {
  expect(described(craft().systemView(undefined, { depth: 2 })).flows).toEqual([
    "sensor.out > ground.in: alarm",
    "sensor.out > logger.in: reading",
  ]);
});

it("shows what a part exchanges with those outside it, and of their ports only the used ones", () => {
  const view = craft().systemView("M.bus");
  expect(described(view).parts).toEqual(["bus 2", "ground outside", "logger 0", "sensor 0"]);
  expect(view.ports.map(({ name }) => name).sort()).toEqual(["in", "in", "out", "spare"]);
});

it("opens a large model as its groups", () => {
  const { parts } = walk(fleet(200)).systemView();
  expect(parts.map(({ parts_inside }) => parts_inside)).toEqual([204, 50, 50, 50, 50]);
});

it("marks the flows that a revision has changed", () => {
  const { flows } = compareViews(craft("alarm").systemView(), craft("warning").systemView());
  expect(flows.map(({ item_kind, change }) => `${change} ${item_kind}`).sort()).toEqual([
    "created warning",
    "deleted alarm",
  ]);
});

it.each([toMermaid, toDot])("names every part and item in %o", (write) => {
  const text = write(craft().systemView(undefined, { depth: 2 }));
  expect(["bus", "sensor", "logger", "ground", "alarm", "reading"].filter((name) => !text.includes(name))).toEqual([]);
});
