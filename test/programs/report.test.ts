import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { makeReport } from "../../src/index.ts";
import { launchChromium } from "../support/chromium.ts";
import { connect, onePart, system } from "../support/models.ts";
import { repositoryWith } from "../support/repository.ts";
import { runCli } from "../support/service.ts";
import { machine, open } from "../support/systems.ts";

let browser: Awaited<ReturnType<typeof launchChromium>>;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** A page that fails its test on any script error, alert or request. */
async function show(html) {
  const page = await browser.newPage();
  const mishaps = [];
  for (const event of ["pageerror", "dialog", "request"]) page.on(event, () => mishaps.push(event));
  onTestFinished(async () => {
    await page.close();
    expect(mishaps).toEqual([]);
  });
  await page.setContent(html);
  return { page, texts: (selector) => page.locator(selector).allTextContents() };
}

it("has every section of the satellite, and marks what has changed since a commit", async () => {
  const text = readFileSync("test/fixtures/satellite.py", "utf8");
  const edited = text.replace('("HEATING", "warm", "IDLE")', '("HEATING", "warm", "SHED")');
  const waivers = "- {code: state-never-reached, reason: Only on the ground.}";
  const { folder: cwd } = repositoryWith({ "sat.py": text, "sat.waivers.yaml": waivers }, { "sat.py": edited });
  const { code, stdout, stderr } = await runCli(["report", "sat.py:Satellite", "--base", "HEAD"], { cwd });
  expect([code, stderr]).toEqual([0, ""]);
  const { page, texts } = await show(stdout);

  const sections = [
    "Changes since HEAD",
    "System",
    "Requirements",
    "Rules",
    "Scenarios",
    "Findings",
    "What the verdicts rest on",
    "Parts",
  ];
  expect([await texts("main h2"), await texts("nav > ul > li > a")]).toEqual([sections, sections]);
  expect(await texts("#scenarios h3")).toEqual(["one_pass passed", "two_passes failed"]);
  expect(await texts("#requirements td")).toContain(
    "Shed loadThe payload and the heater shall be off while power is low.",
  );
  expect(await texts("#findings td")).toContain("Only on the ground.");
  expect(await texts("#parts h3:has(.badge)")).toEqual(["Satellite.heater changed"]);
  expect((await texts("svg .edge.created text")).join()).toContain("warm");
  const pictures = ["#system", "#rules", "#scenarios", "#parts"].map((id) => page.locator(`${id} svg`).count());
  expect(await Promise.all(pictures)).toEqual([1, 2, 2, 6]);

  const ids = await page.$$eval("[id]", (all) => all.map(({ id }) => `#${id}`));
  expect(new Set(ids).size).toBe(ids.length);
  expect(ids).toEqual(expect.arrayContaining(await page.$$eval("a", (all) => all.map((a) => a.getAttribute("href")))));
  expect(stdout).not.toContain("url(#");
  // About the width of A4 within its margins.
  await page.setViewportSize({ width: 690, height: 1000 });
  await page.emulateMedia({ media: "print" });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(690);
});

it("prints a long sequence diagram over several pages, with text of 7 pt", async () => {
  const scenarios = [{ name: "long", interactions: Array(40).fill(["bell", "ring"]) }];
  const { model } = open(system({ bell: machine("still > still: ring") }, { scenarios }));
  const { page } = await show(await makeReport(model));
  await page.setViewportSize({ width: 690, height: 1000 });
  await page.emulateMedia({ media: "print" });
  const figures = page.locator("#scenarios figure:visible");
  const heights = await figures.evaluateAll((all) => all.map((each) => each.offsetHeight));
  expect(heights.length).toBeGreaterThan(1);
  expect(Math.max(...heights)).toBeLessThan(900);
  const points = await figures
    .getByText("ring", { exact: true })
    .evaluateAll((all) => all.map((text) => 0.75 * text.getScreenCTM().a * text.getAttribute("font-size")));
  expect(points).toHaveLength(40);
  expect(Math.min(...points)).toBeGreaterThanOrEqual(7);
});

it("prints a large machine in pieces, so that each state can be read on one", async () => {
  const names = Array.from({ length: 40 }, (_, index) => `s${index}`);
  const states = names.map((name) => ({
    name,
    doc: "What happens here takes some words to say. ".repeat(3),
    initial: name === "s0",
  }));
  const transitions = names.slice(1).map((to, index) => ({ from: names[index >> 1], to, event: to }));
  const { page } = await show(await makeReport(open(onePart({ states, transitions })).model));
  expect(await page.locator("#parts figure:visible").count()).toBe(1);
  await page.setViewportSize({ width: 690, height: 1000 });
  await page.emulateMedia({ media: "print" });
  const readable = await page.locator("#parts .node text:first-of-type").evaluateAll((all) =>
    all.flatMap((text) => {
      const box = text.getBoundingClientRect();
      const sheet = text.closest("figure > svg").getBoundingClientRect();
      const isWhole =
        box.left >= sheet.left && box.right <= sheet.right && box.top >= sheet.top && box.bottom <= sheet.bottom;
      return isWhole && 0.75 * text.getScreenCTM().a * text.getAttribute("font-size") >= 7 ? text.textContent : [];
    }),
  );
  expect(new Set(readable)).toEqual(new Set(names));
});

it("shows users' text as text", async () => {
  const odd = `</td></svg><img/src=x/onerror=alert(1)>"'&amp;`;
  const type = {
    ...machine(`${odd} > b: go [${odd}]`),
    label: odd,
    requirements: [{ name: "r", doc: odd }],
    scenarios: [{ name: odd, doc: odd, events: ["go"], verifies: "r" }],
  };
  const { model } = open(onePart(type, odd));
  const { page, texts } = await show(await makeReport(model, { before: open(onePart({})).model, base: odd }));
  expect(await page.locator("img").count()).toBe(0);
  for (const selector of ["#requirements td", "#scenarios p", "#parts td"])
    expect(await texts(selector)).toContain(odd);
});

it("draws a type once for 1,000 parts", async () => {
  const model = system({ unit: machine("a > b: go", "b > a: back") });
  model.root.parts = Array.from({ length: 1000 }, (_, index) => ({ name: `unit_${index}`, type: "unit" }));
  const { page, texts } = await show(await makeReport(open(model).model));
  expect(await texts("#parts h3")).toEqual(["M", "M.unit_0 and 999 more"]);
  expect(await page.locator("#parts svg").count()).toBe(1);
});

it("draws what has changed first where not all can be drawn, and says what it leaves out", async () => {
  const version = (event) =>
    open(
      system(
        { a: machine("x > x: go / ping"), b: machine("x > x: ping"), c: machine(`x > x: ${event}`) },
        { edges: [connect("a.out", "b.in")] },
      ),
    ).model;
  const { texts } = await show(await makeReport(version("new"), { before: version("old"), maxPictures: 2 }));
  expect(await texts("#parts section:has(svg) h3")).toEqual(["M.c changed"]);
  expect((await texts("header")).join()).toContain("Left out: 2 diagrams.");
});

it("is made in a browser too, as is all else that the library offers", async () => {
  const { outputFiles } = await build({
    entryPoints: ["dist/index.js"],
    bundle: true,
    platform: "browser",
    globalName: "library",
    write: false,
  });
  const { page } = await show("");
  await page.addScriptTag({ content: outputFiles[0].text });
  const results = await page.evaluate(async () => {
    const { library } = globalThis;
    const read = (lines) => library.prepareModel(`stateDiagram-v2\n[*] --> a\n${lines}`, { name: "M" }).value;
    const before = read("a --> b: go");
    const model = read("a --> b: go\nc --> a: back");
    const tree = library.buildPartTree(model.outline);
    return {
      check: library.writeCheck(library.checkModel(model), "sarif"),
      diff: library.writeDiff(library.compareModels(before, model), "markdown"),
      table: library.writeTable(library.makeTable(model, "transitions"), "csv"),
      tests: library.writeTests(library.deriveTests(model), "text"),
      report: await library.makeReport(model),
      system: await library.drawView(
        library.shapeSystemView(tree, { model: "M", revision: null }, model.outline.parts[0]),
      ),
    };
  });
  expect(results).toEqual({
    check: expect.stringContaining('"ruleId": "unreachable-state"'),
    diff: expect.stringContaining("transition c → a on back"),
    table: expect.stringContaining("M,a,go,,,b,"),
    tests: expect.stringContaining("Cannot fire: c → a on back."),
    report: expect.stringMatching(/<svg.*>back</s),
    system: expect.stringMatching(/^<svg/),
  });
});
