import { readFileSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { useService } from "../support/harness.ts";
import { openPage } from "../support/open-page.ts";
import { folderWith } from "../support/python-models.ts";
import { runCli } from "../support/service.ts";

const service = useService();

it("matches parts by path where a copy of a Python file has given them other ids", async () => {
  const text = readFileSync("test/fixtures/satellite.py", "utf8");
  const row = '("SAFE", "power_ok", "STANDBY"),';
  const edited = text.replace(row, `${row} ("AIMING", "power_low", "SAFE"),`);
  const cwd = folderWith({ "satellite.py": text, "sat_v2.py": edited });
  const api = service.api();
  const views = [];
  for (const file of ["satellite.py", "sat_v2.py"]) {
    await api.ingest((await runCli(["export", `${file}:Satellite`], { cwd })).stdout);
    views.push(await api.stateView("Satellite.computer"));
  }
  const [old, now] = views;
  expect(now.part.id).not.toBe(old.part.id);

  const marked = (view) =>
    Object.values(view).flatMap((list) => (Array.isArray(list) ? list.filter((each) => each.change) : []));
  const { changes } = await api.read("/models/Satellite/diff");
  expect(changes).toMatchObject([{ change: "created", name: "AIMING → SAFE on power_low" }]);
  for (const id of ["Satellite.computer", now.part.id, old.part.id])
    expect(marked(await api.stateView(id, { compare: 1 }))).toMatchObject([{ id: changes[0].element_id }]);
  expect(marked(await api.read("/system-view", { view_id: "Satellite", compare: 1 }))).toEqual([]);
  expect(marked(await api.actionView("Satellite.power", { compare: 1 }))).toEqual([]);

  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const focus = old.states.find(({ name }) => name === "AIMING").id;
  const link = `${service.url}/?project=${api.project}&part=${old.part.id}&view=state&focus=${focus}`;
  const { page, shows } = await openPage(browser, link);
  for (const address of [link, `${link}&compare=1`]) {
    await page.goto(address);
    await shows("#canvas .focused text:first-of-type").toEqual(["AIMING"]);
    expect(await page.getByText("is not in revision").count()).toBe(0);
    expect(await page.getByRole("navigation").getByText("computer", { exact: true }).count()).toBe(1);
  }
});
