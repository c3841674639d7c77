import { describe, expect, it } from "vitest";
import { LargeOutline, PartTrees } from "../../src/queries/part-trees.ts";
import { encodeOutline } from "../../src/records/outline.ts";
import { readModels } from "../../src/store/models.ts";
import { useDatabase, useService } from "../support/harness.ts";
import { toggle, walk } from "../support/models.ts";
import { arrows, chains } from "../support/shapes.ts";

const database = useDatabase();
const service = useService({ NODE_OPTIONS: "--max-old-space-size=512" });

it("refuses a view of 490,000 arrows by default, and goes on serving", async () => {
  const api = service.api();
  await api.ingest(arrows(700));
  expect((await api.send("GET", "/action-view", { view_id: "M", format: "dot" })).body).toMatchObject({
    status: 422,
    detail: expect.stringMatching(/490,000 item arrows.*MAX_VIEW_ARROWS/),
  });
  expect((await api.stateView("M.b")).states).toHaveLength(700);
});

it("takes chains that are longer than one batch of the writer", async () => {
  const api = service.api();
  const length = 12_000;
  const { states, actions } = chains(length);
  await api.ingest(states);
  const [view] = await Promise.all([api.stateView("States"), api.ingest(actions)]);
  expect(view.transitions.length).toBe(length - 1);
  expect((await api.actionView("Actions")).successions.length).toBe(length + 1);
});

it("knows an outline's size to the byte before it reads it", async () => {
  for (const name of ["M", "Mü", "Müü", "M€€€", "Model 5", "Model six"]) {
    const api = service.api();
    await api.ingest(toggle("ready", name));
    const [stored] = await readModels(database.run, [api.project]);
    const { outline } = walk(toggle("ready", name));
    const bytes = Buffer.byteLength(encodeOutline(outline));
    expect((await new PartTrees(database.run, bytes).open(stored)).outline).toEqual(outline);
    await expect(new PartTrees(database.run, bytes - 1).open(stored)).rejects.toThrow(LargeOutline);
  }
});

it("takes a small outline for large if its paths are long", async () => {
  const api = service.api();
  const nested = (levels) => ({ name: "n".repeat(1000), type: "T", parts: levels > 1 ? [nested(levels - 1)] : [] });
  await api.ingest({ types: { T: {} }, root: nested(20) }, { name: "M" });
  const [stored] = await readModels(database.run, [api.project]);
  // Twenty paths of 1 to 20 names, each name with a dot.
  const characters = 210 * 1001;
  expect((await new PartTrees(database.run, characters).open(stored)).outline.parts).toHaveLength(20);
  await expect(new PartTrees(database.run, characters - 1).open(stored)).rejects.toThrow(LargeOutline);
});

describe("a model whose outline is too large for the thread that serves HTTP", () => {
  /** The root has the toggle's machine, and so has its part `switch`. Long names make the outline 3.6 MB. */
  function padded(guard, paddingParts) {
    const { types, root } = toggle(guard);
    const padding = Array.from({ length: paddingParts }, (_, index) => ({
      name: `${index}`.padEnd(1000, "x"),
      type: "Empty",
    }));
    return {
      types: { ...types, Empty: {} },
      root: { ...root, parts: [{ name: "switch", type: root.type }, ...padding] },
    };
  }

  it("answers as a small one does", async () => {
    const large = service.api();
    const small = service.api();
    for (const guard of ["old", "new"]) {
      await large.ingest(padded(guard, 3000));
      await small.ingest(padded(guard, 0));
    }
    const [stored] = await readModels(database.run, [large.project]);
    await expect(new PartTrees(database.run, 3_000_000).open(stored)).rejects.toThrow(LargeOutline);

    const view_id = "M.switch";
    const asked = [
      [200, "/state-view", { view_id }],
      [200, "/state-view", { view_id, revision: 1 }],
      [200, "/state-view", { view_id, compare: 1 }],
      [200, "/state-view", { view_id, format: "dot" }],
      [200, "/state-view", { view_id, format: "mermaid" }],
      [200, "/action-view", { view_id }],
      [200, "/findings", { view_id }],
      [200, "/scenarios", { view_id }],
      [200, "/parts", { q: "switch" }],
      [200, "/parts", { limit: 1 }],
      [404, "/state-view", { view_id: "M.swtich" }],
      [404, "/findings", { view_id: "M.swtich" }],
    ];
    for (const [status, path, query] of asked) {
      const answerOf = async (api) => {
        const { status, body, text } = await api.send("GET", path, query);
        return [status, status === 404 ? body.detail.replaceAll(api.project, "") : text];
      };
      expect(await answerOf(large), `${path} ${JSON.stringify(query)}`).toEqual([status, (await answerOf(small))[1]]);
    }

    await large.ingest(toggle("ready", "Beside"));
    const { id } = walk(toggle("ready", "Beside")).outline.parts[0];
    expect((await large.stateView(id)).model).toBe("Beside");
    expect((await large.send("GET", "/state-view", { view_id: "Besid" })).body.detail).toContain('mean "Beside"');
    expect((await large.send("GET", "/state-view", { view_id: "M.swtich" })).body.detail).toContain('mean "M.switch"');
  });
});
