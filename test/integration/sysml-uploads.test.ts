import { spawn } from "node:child_process";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, it, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { useService } from "../support/harness.ts";
import { openPage } from "../support/open-page.ts";
import { MAIN } from "../support/paths.ts";
import { folderWith } from "../support/python-models.ts";
import { edit } from "../support/repository.ts";
import { cleanEnvironment, runCli } from "../support/service.ts";
import { BROKEN, HOUSE, lamp } from "../support/sysml-project.ts";

const service = useService();

function form(files) {
  const body = new FormData();
  for (const [name, content] of Object.entries(files)) body.append("file", new Blob([content]), name);
  return body;
}

function folderOf(files) {
  const folder = folderWith({});
  edit(folder, files);
  return folder;
}

const statesOf = async (api, viewId) => (await api.stateView(viewId)).states.map(({ name }) => name).sort();

it("takes several files as one model, gzipped or not, and a root", async () => {
  const api = service.api();
  expect(await api.ingest(form({ ...HOUSE, "house/parts/lamp.sysml": gzipSync(lamp()) }))).toMatchObject({
    model: "Room",
    warnings: [],
  });
  expect(await statesOf(api, "Room.lamp")).toEqual(["dark", "lit"]);
  expect(await api.ingest(form(HOUSE), { root: "Lamps::Lamp" })).toMatchObject({ model: "Lamp" });
  expect(await api.ingest(Object.values(HOUSE).join(""), { root: "Lamp" })).toMatchObject({ revision: 1 });
});

it("refuses a file that does not parse and names it, unless it is told to go on", async () => {
  const api = service.api();
  const files = { ...HOUSE, "house/shed.sysml": BROKEN };
  const place = { file: "house/shed.sysml", line: 4, column: 9 };
  expect(await api.upload(form(files), { root: "Room" })).toMatchObject({ status: 422, body: { errors: [place] } });
  expect((await api.ingest(form(files), { root: "Room", skip_bad_blocks: true })).warnings).toMatchObject([
    { code: "skipped-file", ...place },
  ]);
  expect((await api.upload(form({ ...HOUSE, "model.yaml": "states: {a: {}}" }))).status).toBe(400);
});

it("names a model without one root by its folder, as the other commands do", async () => {
  const cwd = folderOf({ "yard/all.sysml": "part def Gate; part def Well; part gate : Gate; part well : Well;" });
  const args = ["--project", service.api().project, "--url", service.url];
  expect((await runCli(["ingest", ".", ...args], { cwd: join(cwd, "yard") })).stdout).toMatch(/^yard: revision 1/);
  expect(JSON.parse((await runCli(["export", "yard"], { cwd })).stdout).root.name).toBe("yard");
});

it("uploads a folder again when a file is saved, added or removed", async () => {
  const api = service.api();
  const cwd = folderOf(Object.fromEntries(Object.entries(HOUSE).map(([name, text]) => [`models/${name}`, text])));
  const args = ["ingest", "models/house:Room", "--watch", "--project", api.project, "--url", service.url];
  const child = spawn(process.execPath, [MAIN, ...args], { cwd, env: cleanEnvironment() });
  onTestFinished(() => void child.kill());
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));

  await expect.poll(() => output).toContain("revision 1");
  edit(cwd, { "models/house/new/shed.sysml": BROKEN });
  await expect.poll(() => output).toContain("models/house/new/shed.sysml:4:9: error");
  edit(cwd, { "models/house/parts/lamp.sysml": lamp("bright") });
  await expect.poll(() => output.split("shed.sysml:4:9").length).toBeGreaterThan(2);
  expect(await statesOf(api, "Room.lamp")).toEqual(["dark", "lit"]);
  edit(cwd, { "models/house/new/shed.sysml": null });
  await expect.poll(() => statesOf(api, "Room.lamp")).toEqual(["bright", "dark"]);
});

it("takes the files or the folder that are dropped on the page as one model", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const { page, drop, says } = await openPage(browser, `${service.url}/?project=${service.api().project}`);
  await says("main").toContain("Nothing here yet");
  await drop({ "lamp.sysml": lamp(), "shed.sysml": BROKEN });
  await says("#upload").toMatch(/2 SysML files Nothing was stored.*shed.sysml, line 4, column 9: .*transtion first a/);

  // A script cannot put a folder into a DataTransfer.
  const devTools = await page.context().newCDPSession(page);
  const data = {
    items: [],
    files: [join(folderOf({ ...HOUSE, "house/notes.txt": "" }), "house")],
    dragOperationsMask: 1,
  };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devTools.send("Input.dispatchDragEvent", { type, x: 800, y: 500, data });
  await says("#upload").toContain("3 SysML files Added Room");
});
