import { expect, it, onTestFinished } from "vitest";
import { checkScenarios, sequenceView, timelineView } from "../../src/index.ts";
import { drawView } from "../../src/render/draw-view.ts";
import { launchChromium } from "../support/chromium.ts";
import { exampleViews } from "../support/example-views.ts";
import { example, prepare } from "../support/models.ts";
import { runCli } from "../support/service.ts";
import { KITCHEN } from "../support/timed-models.ts";

/** Runs in the page. Each text that touches another text, a line or a border, or leaves the picture. */
function touchingTexts() {
  const svg = document.querySelector("svg");
  const texts = [...svg.querySelectorAll("text")].map((element) => ({ element, box: element.getBBox() }));
  const pointsOf = (outline) =>
    Array.from({ length: outline.getTotalLength() / 3 }, (_, index) => outline.getPointAtLength(3 * index));
  // A lifeline runs behind its boxes, so it counts only for the labels of messages.
  const lines = [...svg.querySelectorAll(".line, .head, .shape, .node .rule")].flatMap(pointsOf);
  const lifelines = [...svg.querySelectorAll(":scope > .rule")].flatMap(pointsOf);
  const overlap = (a, b) => {
    const shared = (at, size) => Math.min(a[at] + a[size], b[at] + b[size]) - Math.max(a[at], b[at]);
    return shared("x", "width") > 0 && shared("y", "height") > 1;
  };
  function isTouched({ element, box }) {
    const holds = ({ x, y }) => x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;
    return (
      box.x < 0 ||
      box.x + box.width > svg.width.baseVal.value ||
      lines.some(holds) ||
      (element.closest(".edge") && lifelines.some(holds)) ||
      texts.some((other) => other.element !== element && overlap(box, other.box))
    );
  }
  return { count: texts.length, touched: texts.filter(isTouched).map(({ element }) => element.textContent) };
}

async function examplePictures() {
  const pictures = new Map();
  for (const [name, view] of await exampleViews()) pictures.set(name, await drawView(view));
  const airlock = prepare((await runCli(["export", "examples/airlock.py:Airlock"])).stdout).value;
  const [power, burner, kitchen] = [example("backup-power.yaml"), example("burner.yaml"), KITCHEN].map(
    (source) => prepare(source).value,
  );
  const runs = [
    ...[airlock, power].flatMap((model) => checkScenarios(model).map(({ name }) => [model, name])),
    [burner, { rule: "main_valve_closes" }],
    ...["cools", "acked"].map((rule) => [kitchen, { rule }]),
  ];
  for (const [model, subject] of runs)
    for (const view of [sequenceView, timelineView])
      pictures.set(`${view.name} ${subject.rule ?? subject}`, await drawView(view(model, subject)));
  return pictures;
}

it("has no text that touches anything, in any example as Chromium draws it", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  async function measure(svg) {
    await page.setContent(svg);
    return page.evaluate(touchingTexts);
  }
  const pictures = await examplePictures();
  for (const [name, svg] of pictures) {
    const inAWiderFont = svg.replace(/font-family="[^"]*"/, 'font-family="monospace"');
    for (const variant of [svg, inAWiderFont])
      expect(await measure(variant), name).toEqual({ count: svg.match(/<text/g).length, touched: [] });
  }
  const enlarged = pictures.get("oven.yaml state").replace(/textLength="\d+/g, "$&0");
  expect((await measure(enlarged)).touched).toContain("holding");
});
