import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, onTestFinished } from "vitest";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** A tab that fails its test on any script error, alert or request to another host. */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1600, height: 1000 }, ...options });
  page.setDefaultTimeout(240_000);
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message)).on("dialog", (dialog) => mishaps.push(dialog.message()));
  page.on("request", (request) => request.url().includes(new URL(url).host) || mishaps.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(mishaps).toEqual([]);
  });
  await page.goto(url);

  const texts = (selector) =>
    page
      .locator(selector)
      // biome-ignore lint/performance/useDomNodeTextContent: Only the rendered text keeps two blocks' words apart.
      .evaluateAll((all) => all.map((each) => (each.innerText ?? each.textContent).replace(/\s+/g, " ").trim()));
  return {
    page,
    link: (name) => page.getByRole("link", { name, exact: true }),
    button: (name) => page.getByRole("button", { name }),
    /** Waits until the texts of all that the selector finds are as expected. */
    shows: (selector) => expect.poll(() => texts(selector)),
    /** The same, for those texts as one. */
    says: (selector) => expect.poll(async () => (await texts(selector)).join(" ")),
    /** `files` has each file's content by its name. */
    choose: (files) =>
      page.setInputFiles(
        "#file",
        entriesOf(files).map(([name, text]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) })),
      ),
    async drop(files) {
      const dataTransfer = await page.evaluateHandle((entries) => {
        const transfer = new DataTransfer();
        for (const [name, text] of entries) transfer.items.add(new File([text], name));
        return transfer;
      }, entriesOf(files));
      await page.dispatchEvent("body", "drop", { dataTransfer });
    },
    async tabTo(locator) {
      await locator.waitFor();
      for (let presses = 0; presses < 60; presses++) {
        if (await locator.evaluate((element) => element === document.activeElement)) return;
        await page.keyboard.press("Tab");
      }
      throw new Error(`The Tab key does not lead to ${locator}.`);
    },
    /** What axe-core finds: all its rules in light, and in the dark the one that colours decide. */
    async violations() {
      await page.evaluate(`window.axe || (() => { ${AXE} })()`);
      const found = [];
      for (const [colorScheme, only] of [
        ["dark", { runOnly: ["color-contrast"] }],
        ["light", {}],
      ]) {
        await page.emulateMedia({ colorScheme });
        // A note of loading is transparent at first, which axe can take for low contrast.
        const { violations } = await page.evaluate(
          (rules) => axe.run({ exclude: ".loading" }, { ...rules, resultTypes: ["violations"] }),
          only,
        );
        found.push(...violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme}: ${id}: ${html}`)));
      }
      return found;
    },
  };
}

function entriesOf(files) {
  return Object.entries(files).map(([name, model]) => [
    name,
    typeof model === "string" ? model : JSON.stringify(model),
  ]);
}
