import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { serviceForTest, useService } from "../support/harness.ts";
import { system, toggle } from "../support/models.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";
const service = useService();
let browser: Awaited<ReturnType<typeof chromium.launch>>;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = [
    process.env.CHROMIUM,
    ...onPath,
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    chromium.executablePath(),
  ].find((path) => path && existsSync(path));
  if (!found)
    throw new Error("The page's tests need Chromium. Install it (`apt install chromium`), or name it in CHROMIUM.");
  return found;
}

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: findChromium(), args: ["--disable-quic"] });
});
afterAll(() => browser?.close());

/** A page that fails its test on any script error, alert or request to another host. */
async function open(url) {
  const page = await browser.newPage();
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message)).on("dialog", (dialog) => mishaps.push(dialog.message()));
  page.on("request", (request) => request.url().includes(new URL(url).host) || mishaps.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(mishaps).toEqual([]);
  });
  await page.goto(url);
  return { page, drawn: () => page.locator("#canvas svg text").allTextContents() };
}

function model(guard) {
  const pump = { ...toggle(guard).types.T, actions: [{ name: "prime", then: "run" }, "run"] };
  pump.states.push(HOSTILE);
  return system({ pump, valve: {} });
}

it("uploads a model, opens both diagrams, follows an edit and marks it", async () => {
  const api = service.api();
  const { page, drawn } = await open(`${service.url}/?project=${api.project}`);
  await page.getByText("Nothing here yet").waitFor();
  await page.setInputFiles("#file", {
    name: "m.json",
    mimeType: "text/plain",
    buffer: Buffer.from(JSON.stringify(model("old"))),
  });
  await page.getByText("Revision 1:").waitFor();

  await page.getByRole("navigation").getByRole("link", { name: "pump" }).click();
  await expect.poll(drawn).toEqual(expect.arrayContaining(["go [old]", HOSTILE]));
  await page.getByRole("link", { name: "Actions" }).click();
  await expect.poll(drawn).toContain("prime");

  await page.getByRole("link", { name: /cannot be reached/ }).click();
  await expect.poll(() => page.locator("#canvas .focused text").allTextContents()).toEqual([HOSTILE]);
  expect(await page.locator("img").count()).toBe(0);

  await api.ingest(model("new"));
  await expect.poll(drawn).toContain("go [new]");
  await page.getByLabel("Compare with").selectOption("1");
  await expect.poll(drawn).toContain("~ go [new]");
  await page.getByText('guard: "old" → "new"').waitFor();

  await page.reload();
  await expect.poll(drawn).toContain("~ go [new]");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Mermaid" }).click(),
  ]);
  expect(readFileSync(await download.path(), "utf8")).toContain("stateDiagram-v2");
});

it("shows a dropped file's errors with their lines", async () => {
  const { page } = await open(`${service.url}/?project=${service.api().project}`);
  await page.getByText("Nothing here yet").waitFor();
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["types: {}\nroot: {name: M, type: Lost}"], "m.yaml"));
    return transfer;
  });
  await page.dispatchEvent("body", "drop", { dataTransfer });
  await expect.poll(() => page.locator("#upload").innerText()).toMatch(/line 2, column 17: There is no type "Lost"/);
});

it("asks for a token, and works by keyboard alone", async () => {
  const guarded = await serviceForTest({ API_TOKENS: "s3cret:write:*" });
  const api = guarded.api(undefined, { Authorization: "Bearer s3cret" });
  await api.ingest(model("g"));
  const { page, drawn } = await open(`${guarded.url}/?project=${api.project}`);
  const tabTo = async (selector) => {
    for (let presses = 0; presses < 30 && !(await page.locator(`${selector}:focus`).count()); presses++)
      await page.keyboard.press("Tab");
  };
  await page.getByText("needs a token").waitFor();
  await page.keyboard.type("s3cret\n");
  await expect.poll(drawn).toContain("off");

  await tabTo("#search");
  await page.keyboard.type("valv");
  await tabTo("#tree a");
  await page.keyboard.press("Enter");
  await expect.poll(drawn).toEqual(["valve has no actions."]);

  const width = async () => (await page.locator("#canvas svg").boundingBox()).width;
  const before = await width();
  await tabTo("#canvas");
  await page.keyboard.press("+");
  expect([(await width()) > before, page.url().includes("s3cret")]).toEqual([true, false]);
});
