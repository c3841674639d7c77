import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { launchChromium } from "../support/chromium.ts";
import { fleet } from "../support/fleet.ts";
import { serviceForTest, useService } from "../support/harness.ts";
import { connect, example, onePart, system, toggle } from "../support/models.ts";
import { nestedMachine } from "../support/nested-machine.ts";
import { openPage } from "../support/open-page.ts";
import { machine } from "../support/systems.ts";
import { KITCHEN } from "../support/timed-models.ts";

const HOSTILE = "<img src=x onerror=alert(1)>";
const DRAWN = "#canvas text";
const ACTIVE = "#canvas .active text:first-of-type";
const FIRED = "#canvas .fired text";
const FOCUSED = "#canvas .focused text";
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

const service = useService({ MAX_PICTURE_ELEMENTS: "300" });
let browser: Awaited<ReturnType<typeof launchChromium>>;

beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

function open({ project }, rest = "", options = {}) {
  return openPage(browser, `${service.url}/?project=${project}${rest}`, options);
}

/** A new project, with these models uploaded in turn. */
async function projectWith(...models) {
  const api = service.api();
  for (const model of models) await api.ingest(model);
  return api;
}

/** A switch that lights a lamp. The lamp is never told to go dark again, which breaks the rule. */
function lighting(guard = "powered") {
  const lamp = machine("dark > lit: current");
  lamp.states[1].doc = `It shines. ${HOSTILE}`;
  return system(
    { switch: machine(`open > closed: press [${guard}] / current`, "closed > open: release"), lamp },
    {
      edges: [connect("switch.out", "lamp.in")],
      requirements: [{ name: "saves_power", doc: "The lamp shall go out." }],
      rules: [{ name: "goes_out", never: "switch=open and lamp=lit", verifies: "saves_power" }],
      scenarios: [
        {
          name: "light_up",
          interactions: [
            ["switch", "press"],
            ["lamp", "current"],
          ],
        },
      ],
    },
  );
}

/** The text of the file that is saved when `choose` picks an entry of the menu. */
async function saved(page, choose) {
  await page.getByRole("button", { name: "Download" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), choose()]);
  return readFileSync(await download.path(), "utf8");
}

/** A project that no test changes. */
let lights: ReturnType<typeof service.api>;
beforeAll(async () => {
  lights = await projectWith(lighting("live"), lighting());
});

describe("a run with timers", () => {
  it("has a clock, waits, fires a window early, and is held by the address", async () => {
    const { page, link, button, shows, says, violations } = await open(await projectWith(example("burner.yaml")));
    await link("Run").click();
    await button("heat").click();
    await shows(".timers li").toEqual(["control: after 30 s in 30 s"]);
    await button("Wait for the next").click();
    await says("#clock legend").toBe("Time 30 s");
    await page.getByLabel("Time to wait").fill("3.1 s");
    await page.keyboard.press("Enter");
    await button("Fire safety in 100 ms").click();
    await says("#clock legend").toBe("Time 33.2 s");
    await link("Timeline").click();
    await shows("#timeline svg:first-child text").toEqual(["control", "control.tries", "main", "safety"]);
    expect(await violations()).toEqual([]);

    const shared = await openPage(browser, page.url());
    await shared.shows(ACTIVE).toEqual(["purging", "closing", "shut"]);
    await shared.says("#timeline text").toContain("33.2 s");
  });

  it("plays a rule's run up to its deadline or round its loop, and offers faults only where there are some", async () => {
    const { page, link, shows, says } = await open(await projectWith(KITCHEN));
    const play = (rule) =>
      page
        .locator("#findings li", { hasText: `"${rule}"` })
        .getByRole("button")
        .click();
    await says("#rules").toContain("whenever oven=hot, within 9 min, eventually oven=cold");
    await play("cools");
    await says("#sequence text").toMatch(/more firings.*deadline missed/);
    await page.getByRole("link", { name: /^Findings/ }).click();
    await play("acked");
    await says("#sequence text").toContain("repeats for ever");
    await page.reload();
    await says("#steps").toContain("Then it goes on from step 2 again, for ever.");
    await link("Tables").click();
    await shows("#tables .pills a").toEqual(["Transitions", "States by events", "Variables", "Items", "Requirements"]);

    const burner = await open(await projectWith(example("burner.yaml")), "&view=tables");
    await burner.link("Faults").click();
    await burner.shows("#tables tbody th").toContain("main_valve_closes");
  });
});

describe("a run", () => {
  it("takes inputs and guards, is marked and drawn, goes back, and is held by the address", async () => {
    const { page, link, button, shows, says, violations } = await open(lights);
    await link("Run").click();
    await shows(ACTIVE).toEqual(["open", "dark"]);
    await shows("#inputs button").toEqual(["press → closed"]);

    await page.getByLabel("[powered]").uncheck();
    await shows("#inputs button").toEqual(["press a guard refuses it"]);
    await page.reload();
    await shows("#inputs button").toEqual(["press a guard refuses it"]);
    await page.getByLabel("[powered]").check();
    await button("press → closed").click();
    await shows(ACTIVE).toEqual(["closed", "lit"]);
    await says(FIRED).toBe("press [powered] / send current current");
    await shows("#sequence svg:first-child text").toEqual(["switch", "lamp"]);
    await says("#sequence text").toMatch(/press.*current/);
    await says("#sequence text").not.toContain("release");

    await button("release").click();
    await says("#sequence text").toContain("release");
    await shows(FIRED).toEqual(["release"]);
    await says(".broken-rule").toBe('Step 2 breaks the rule "goes_out": "switch=open and lamp=lit" holds.');
    await says("#sequence text").toContain('Step 2 breaks the rule "goes_out"');
    expect(await violations()).toEqual([]);

    const shared = await openPage(browser, page.url());
    await shared.shows(ACTIVE).toEqual(["open", "lit"]);
    await shared.button("Undo").click();
    await shared.shows(ACTIVE).toEqual(["closed", "lit"]);
    await shared.says("#sequence text").not.toContain("release");
    await shared.button("Reset").click();
    await shared.shows(ACTIVE).toEqual(["open", "dark"]);
    await shared.shows("#steps li").toEqual([]);
  });

  it("plays a finding and a scenario step by step, and answers a question", async () => {
    const { page, button, shows, says } = await open(lights);
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    const tick = async (expected) => {
      await shows("[aria-busy=true], .loading").toEqual([]);
      await page.clock.runFor(1500);
      await shows(ACTIVE).toEqual(expected);
    };
    await page.locator("#findings li", { hasText: "goes_out" }).getByRole("button", { name: "Play 2 steps" }).click();
    await shows(ACTIVE).toEqual(["open", "dark"]);
    await says("#played").toMatch(/^error The rule "goes_out" is broken/);
    await tick(["closed", "lit"]);
    await tick(["open", "lit"]);

    await page.locator("#scenarios li", { hasText: "passed light_up" }).getByRole("button").click();
    await shows(ACTIVE).toEqual(["open", "dark"]);
    await tick(["closed", "lit"]);

    const ask = async (condition) => {
      await page.getByLabel("Can this happen?").fill(condition);
      await button("Ask").click();
    };
    await ask("switch=closed and lamp=dark");
    await says("#reach").toContain("No, never.");
    await ask("lamp=litt");
    await says("#reach").toContain('Did you mean "lit"?');
    await ask("switch=open and lamp=lit");
    await says("#reach").toMatch(/Yes\..*from the start.*Play 2 steps/);
    await page.getByLabel("Search from").selectOption("here");
    await says("#reach").toMatch(/Yes\..*from step 1.*Play 1 step/);
    await page.getByLabel("Can this happen?").fill("lamp=dark");
    await says("#reach").not.toContain("Yes.");
    await button("Ask").click();
    await says("#reach").toContain("No, not from here.");
  });

  it("asks of a part within the whole system, and draws a failing scenario as failed", async () => {
    const model = lighting();
    model.types.Root.scenarios[0].interactions.push(["switch", "press"]);
    const { page, link, button, says } = await open(await projectWith(model), "&part=M.lamp&panel=run#ask=lit");
    await says("#reach").toMatch(/Yes\. Searched .* of M, from the start/);
    await link("M").first().click();
    await page.locator("#scenarios li", { hasText: "failed light_up" }).getByRole("button").click();
    await page.locator("#steps li").last().click();
    await says("#sequence text").toContain("light_up");
    expect(await saved(page, () => button("SVG").last().click())).toContain("light_up: failed");
  });

  it("keeps the present step in sight while it plays, and both ends of its item", async () => {
    const names = ["first", "second", "third", "fourth", "fifth", "sixth"];
    const parts = Object.fromEntries(names.map((name) => [name, machine("idle > busy: begin", "busy > done: ping")]));
    parts.sixth = machine("idle > busy: begin / ping");
    const scenarios = [{ name: "round", interactions: [...names.map((name) => [name, "begin"]), ["first", "ping"]] }];
    const api = await projectWith(system(parts, { edges: [connect("sixth.out", "first.in")], scenarios }));
    const { page, button, says } = await open(api, "&panel=run", { viewport: { width: 1280, height: 600 } });
    await button("Play 6 steps").click();
    await says("#sequence text").toContain("ping");
    const isWithin = async (inner, outer) => {
      const box = await page.locator(inner).last().boundingBox();
      const { x, y, width, height } = await page.locator(outer).boundingBox();
      return box.x >= x && box.y >= y && box.x + box.width <= x + width && box.y + box.height <= y + height;
    };
    await expect.poll(() => isWithin("#sequence .edge", "#sequence")).toBe(true);
    await expect.poll(() => isWithin("#steps [aria-current]", "aside")).toBe(true);
    const label = page.locator("#sequence text", { hasText: "ping" });
    expect(
      await label.evaluate((text) => text.getScreenCTM().a * text.getAttribute("font-size")),
    ).toBeGreaterThanOrEqual(9);
  });

  it("takes one step for a double click that would hit another input", async () => {
    const { page, button, shows } = await open(lights, "&panel=run");
    await button("press → closed").click();
    await shows("#inputs button").toEqual(["release → open"]);
    await button("release").dispatchEvent("click", { detail: 2 });
    expect(page.url()).not.toContain("release");
  });

  it("is reached from a failed requirement, and a broken rule marks its states", async () => {
    const { page, link, shows, says } = await open(lights, "", { viewport: { width: 1280, height: 800 } });
    await page.locator("#findings a", { hasText: "is broken" }).click();
    await shows("#canvas .focused text:first-of-type").toEqual(["open", "lit"]);
    await link("Tables").click();
    await link("Requirements").click();
    const sheet = await page.locator(".table-sheet").boundingBox();
    const play = page.locator("#tables").getByRole("button", { name: "Play 2 steps" });
    const { x, width } = await play.boundingBox();
    expect(x + width).toBeLessThanOrEqual(sheet.x + sheet.width);
    await play.click();
    await says("#played").toContain('"goes_out" is broken');
  });

  it("says so when its link was cut short", async () => {
    const { says, shows } = await open(lights, '#run=[{"part":"swi');
    await says("#run").toContain("cannot be read");
    await shows(ACTIVE).toEqual(["open", "dark"]);
  });
});

describe("data", () => {
  const VALUES = "#inputs .value:not(:has(input, select))";
  let power: ReturnType<typeof service.api>;
  beforeAll(async () => {
    power = await projectWith(example("backup-power.yaml"));
  });

  it("has its rules proved, and its variables drawn, described and listed", async () => {
    const { page, link, shows, says, violations } = await open(power);
    await says("#findings").toContain("None in this part or below it.");
    await shows("#rules .badge").toEqual(["passed", "passed", "passed"]);
    await says("#rules li:first-child").toMatch(/never bus.load > generator.rating Proved for every run\.$/);
    await link("States").click();
    await shows(DRAWN).toEqual(expect.arrayContaining(["start [fuel >= 10]", "cranks := 0", "most_cranks = 3"]));
    await page.locator(DRAWN, { hasText: "most_cranks = 3" }).click();
    await says("#details").toMatch(/^variable cranks How often .* type number initial 0 range 0 to 5/);
    await page.locator("#details").getByRole("link", { name: "fuel" }).click();
    await says("#details").toContain("initial 80 range 0 to 100 unit % external yes");
    expect(await violations()).toEqual([]);
    await link("Tables").click();
    await link("Variables").click();
    await says("#tables").toContain("most_cranks");
  });

  it("is set by keyboard, shown at each step, and held by the address", async () => {
    const { page, button, shows, says, tabTo, violations } = await open(power, "&panel=run");
    await shows("#inputs button").toEqual(["measure a guard refuses it"]);
    await shows(VALUES).toEqual(expect.arrayContaining(["cranks 0", "most_cranks 3", "load 0 kW"]));
    async function enter(name, text) {
      await tabTo(page.getByRole("spinbutton", { name }));
      await page.keyboard.type(`${text}\n`);
    }
    await enter("mains", 120);
    await shows("#inputs button").toEqual(["measure → waiting"]);
    await enter("fuel", 40);
    await shows("#steps li").toEqual(["1 set switch.mains = 120, generator.fuel = 40"]);
    await button("measure → waiting").click();
    await button("misfire").click();
    await shows("#inputs mark").toEqual(["1 → 2"]);
    await says("#steps li:last-child").toContain("generator.cranks: 1 → 2");
    await button("ignite").click();
    await page.getByLabel("power", { exact: true }).selectOption("40");
    await button("connect → live").click();
    await shows(VALUES).toContain("load 0 → 40 kW");
    await shows("#inputs button").toContain("connect a guard refuses it");
    await page.getByLabel("power", { exact: true }).selectOption("10");
    await shows("#inputs button").toContain("connect → live");
    await shows("#sequence text").toEqual(
      expect.arrayContaining(["set switch.mains = 120", "cranks = 2", "ready(after_cranks: 2)", "connect(power: 40)"]),
    );
    expect(await violations()).toEqual([]);

    const shared = await openPage(browser, page.url(), PHONE);
    await shared.shows(VALUES).toContain("load 0 → 40 kW");
    expect(await shared.page.getByRole("spinbutton", { name: "fuel" }).inputValue()).toBe("40");
    expect(await shared.page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width);
  });

  it("takes no value that is out of bounds, and plays a run that sets values", async () => {
    const { page, button, shows, says } = await open(power, "&panel=run");
    await page.getByRole("spinbutton", { name: "fuel" }).fill("101");
    await page.getByLabel("Can this happen?").fill("bus.load >= 50");
    await button("Ask").click();
    await says("#reach").toContain("Yes.");
    await shows("#steps li").toEqual([]);
    await page.locator("#reach").getByRole("button", { name: "Play" }).click();
    await says("#steps li:first-child").toMatch(/measure with switch.mains = \d/);
    await page.locator("#steps a").last().click();
    await says(VALUES).toMatch(/load \d+ → 50 kW/);
  });

  it("has a control for each kind of value, and says what raises and what is not known", async () => {
    const api = await projectWith(
      onePart({
        variables: [
          { name: "armed", external: true, values: [false, true] },
          { name: "mode", external: true, values: ["safe", HOSTILE] },
          { name: "said", initial: "" },
        ],
        events: [{ name: "say", type: "text" }, "divide", "guess"],
        states: [{ name: "idle", initial: true }, "lucky"],
        transitions: [
          { from: "idle", to: "idle", event: "say", if: 'armed and mode != "safe"', effect: "note" },
          { from: "idle", to: "idle", event: "divide", effect: "give_up" },
          { from: "idle", to: "lucky", event: "guess", if: 'opaque("it asks an oracle")' },
        ],
        actions: [
          { name: "note", do: "said := event" },
          { name: "give_up", do: 'fail "no divisor"' },
        ],
      }),
    );
    const { page, button, shows, says, violations } = await open(api, "&panel=run");
    await page.getByLabel("armed").check();
    await page.getByLabel("mode").selectOption({ label: JSON.stringify(HOSTILE) });
    await shows("#inputs button").toContain("say → idle");
    await page.getByLabel("data", { exact: true }).fill(HOSTILE);
    await button("say → idle").click();
    await shows("#inputs mark").toEqual([`"" → "${HOSTILE}"`]);
    await says("#sequence text").toContain(`said = "${HOSTILE}"`);
    await button("divide").click();
    await says("#steps li:last-child").toContain("its code raises an error, and it is taken back");
    await says("#run .warning").toContain("no divisor");

    await page.getByLabel("Can this happen?").fill("lucky");
    await button("Ask").click();
    await says("#reach").toMatch(/That is not known\..*it asks an oracle.*This run might lead there\. Play 1 step/);
    expect(await violations()).toEqual([]);
    await page.locator("#reach").getByRole("button", { name: "Play" }).click();
    await shows(ACTIVE).toEqual(["lucky"]);
  });
});

describe("an upload", () => {
  it("goes to the project that is typed, and replaces a model only if that is agreed", async () => {
    const first = await projectWith(toggle("first"));
    const second = service.api();
    const { page, button, choose, shows, says, violations } = await open(first);
    await shows(DRAWN).toContain("go [first]");
    await page.getByLabel("Project").fill(second.project);
    await choose({ "m.json": toggle("second") });
    await says("#upload").toContain(`Added M in ${second.project}.`);
    await shows(DRAWN).toContain("go [second]");
    expect((await first.stateView("M")).transitions[0].guard).toBe("first");

    await choose({ "other.json": toggle("third") });
    await says("dialog").toContain("Replace M?");
    expect(await violations()).toEqual([]);
    await page.keyboard.press("Escape");
    await says("#upload").toContain("M stays as it was");
    expect((await second.stateView("M")).revision).toBe(1);
    await choose({ "other.json": toggle("third") });
    await button("Replace").click();
    await says("#upload").toContain("Replaced M");
    await shows(DRAWN).toContain("go [third]");

    await choose({ "copy.json": toggle("third") });
    await says("#upload").toContain("Nothing is new for M");
  });

  it("asks about another file of the same name, and again if a colleague was quicker", async () => {
    const api = service.api();
    const { button, choose, says } = await open(api);
    await choose({ "states.mmd": "stateDiagram-v2\n[*] --> shut" });
    await says("#upload").toContain("Added states");
    await choose({ "states.mmd": "stateDiagram-v2\n[*] --> spinning" });
    await says("dialog").toContain("at revision 1");
    await api.ingest("stateDiagram-v2\n[*] --> theirs", { name: "states" });
    await button("Replace").click();
    await says("dialog").toMatch(/Somebody else has just stored this model.*at revision 2/);
    expect((await api.stateView("states")).states.map(({ name }) => name)).toEqual(["theirs"]);
    await button("Replace").click();
    await says("#upload").toContain(`Replaced states in ${api.project}. Revision 3`);
  });

  it("finds out that it was stored when its answer is lost, and does not undo what came after", async () => {
    const api = service.api();
    const { page, choose, says } = await open(api);
    async function loseAnswer(route) {
      const headers = { "Idempotency-Key": route.request().headers()["idempotency-key"] };
      await api.upload(toggle("mine"), { if_revision: 0 }, { headers });
      await api.ingest(toggle("theirs"));
      await route.abort("connectionreset");
    }
    await page.route("**/ingest-jobs?*", loseAnswer, { times: 1 });
    await choose({ "m.json": toggle("mine") });
    await says("#upload").toContain(`stored m.json Added M in ${api.project}. Revision 1`);
    expect((await api.stateView("M")).transitions[0].guard).toBe("theirs");
  });

  it("has a result for each file, in sight in a narrow window, with a near name or none", async () => {
    const { page, link, drop, shows, says, violations } = await open(service.api(), "", {
      viewport: { width: 960, height: 600 },
    });
    await says("main").toContain("Nothing here yet");
    const wrong = (to) => onePart({ states: ["running"], transitions: [{ from: "running", to }] }, "Wrong");
    await drop({
      "lost.yaml": "types: {}\nroot: {name: M, type: Lost}",
      "near.json": wrong("runing"),
      "far.json": wrong("x"),
      "good.json": lighting(),
    });
    await shows("#upload li").toEqual([
      expect.stringMatching(/^failed lost.yaml .* line 2, column 17: There is no type "Lost"/),
      expect.stringMatching(/^failed near.json .* Did you mean "running"\?/),
      expect.stringMatching(/^failed far.json (?!.*Did you mean).*"x"/),
      expect.stringMatching(/^stored good.json Added M/),
    ]);
    const { y, height } = await page.locator("#upload li").first().boundingBox();
    expect([y >= 0, y + height <= 600]).toEqual([true, true]);
    expect(await violations()).toEqual([]);

    await page.getByRole("button", { name: "Parts", exact: true }).click();
    await link("lamp").click();
    await shows("#upload li strong:first-of-type:not(.error)").toEqual(["lost.yaml", "near.json", "far.json"]);
    await page.getByRole("button", { name: "Dismiss the report" }).click();
    await shows("#upload li").toEqual([]);
  });
});

describe("findings and changes", () => {
  it("are counted and can all be reached, with errors first", async () => {
    const actions = Array.from({ length: 230 }, (_, index) => `idle_${index}`);
    const type = toggle().types.T;
    const api = await projectWith(
      system({ a: type, z: type }),
      system({ a: { ...type, actions }, z: { ...type, states: [...type.states, "island"] } }),
    );
    const { page, button, shows, says } = await open(api, "&compare=1&panel=findings");
    const { total } = await api.read("/findings", { view_id: "M", total: true });
    expect(total).toBeGreaterThan(230);
    await says("#findings li:first-child").toMatch(/^error M.z .*"island"/);
    await shows(".panels .tabs a").toEqual([`Findings ${total}`, "Changes 231", "Run"]);
    await button("Show more").click();
    await shows("#findings li").toHaveLength(total);

    await page.getByRole("link", { name: "Changes" }).click();
    await says("#changes .group:first-of-type li:first-child").toMatch(/^error M.z .*"island"/);
    const edits = "#changes .group:last-of-type";
    await page.locator(edits).getByRole("button", { name: "Show more" }).click();
    await shows(`${edits} li`).toHaveLength(231);
  });

  it("lead to their own model where two have roots of one name", async () => {
    const api = service.api();
    await api.ingest(toggle("of_a"), { name: "A" });
    const twin = (guard) => ({ ...toggle(guard), root: { name: "M", type: "T", stable_id: "other-root" } });
    await api.ingest(twin("old"), { name: "B" });
    await api.ingest(twin("new"), { name: "B" });
    const { page, link, says } = await open(api);
    await link("B: M").click();
    await page.getByLabel("Compare with").selectOption("1");
    await page.getByRole("link", { name: "guard: old → new" }).click();
    await says(FOCUSED).toContain("go [new]");
    await says("#tree [aria-current]").toBe("B: M");
  });

  it("mark an edge, or say why nothing is marked, and show a branch's old and new guard", async () => {
    const model = (guard, extra = []) =>
      onePart({
        states: [{ name: "off", initial: true }, "on", HOSTILE],
        events: ["go", "spare"],
        transitions: [{ from: "off", to: "on", event: "go" }, ...extra],
        actions: [{ name: "read", then: "choose" }, "act"],
        decisions: [
          {
            name: "choose",
            branches: [
              { guard, to: "act" },
              { guard: "late", to: "act" },
            ],
          },
        ],
      });
    const api = await projectWith(model("low"), model("high", [{ from: "off", to: "off", event: "go" }]));
    const { page, shows, says, violations } = await open(api, "&compare=1");
    await shows("#changes li:has-text('succession')").toEqual([
      expect.stringMatching(/^updated .* guard: low → high$/),
    ]);
    await page.getByRole("link", { name: "guard: low → high" }).click();
    await says(FOCUSED).toContain("[high]");
    expect(await violations()).toEqual([]);

    await page.getByRole("link", { name: "Findings" }).click();
    await page.locator("#findings a", { hasText: '"go"' }).click();
    await says("#canvas .edge.focused").toContain("go");
    await page.locator("#findings a", { hasText: '"spare"' }).click();
    await says("#details").toMatch(/Nothing is marked.*spare/);
    await shows(FOCUSED).toEqual([]);
    await page.locator("#findings a", { hasText: "cannot be reached" }).click();
    await says(FOCUSED).toBe(HOSTILE);
    expect(await page.locator("img").count()).toBe(0);
  });
});

describe("a review", () => {
  it("says what a change does, and lists what no record holds", async () => {
    const mended = lighting();
    mended.types.switch = machine("open > closed: press [powered] / current", "closed > open: release / cut");
    mended.types.switch.guards = [{ name: "powered", doc: "The mains are on." }];
    mended.types.lamp = machine("dark > lit: current", "lit > dark: cut");
    mended.types.fuse = {};
    mended.root.parts.push({ name: "fuse", type: "fuse" });
    const { page, button, shows, says, violations } = await open(await projectWith(lighting(), mended), "&compare=1");
    await shows(".verdict").toEqual(["failed → passed M rule goes_out", "failed → passed M requirement saves_power"]);
    await page.getByText("Mended findings").click();
    await says("#changes .group:has-text('Mended')").toMatch(/mended M The rule "goes_out"/);
    expect(await violations()).toEqual([]);

    await page.getByRole("link", { name: "guard powered" }).click();
    await says(FOCUSED).toContain("press [powered]");
    await page.getByRole("link", { name: "part fuse" }).click();
    await says(FOCUSED).toContain("fuse");
    await page.getByRole("link", { name: "switch.out → lamp.in: cut" }).click();
    await says("#canvas .item.focused").toContain("cut");
    expect(await saved(page, () => button("Markdown").click())).toMatch(
      /^## M.*\n\nFrom revision 1 to revision 2,.*goes_out/s,
    );
    expect(await saved(page, () => button("Text").click())).toMatch(/^From revision 1 to revision 2,/);
  });

  it("marks the arrow of a connection that was created or deleted", async () => {
    const rewired = lighting();
    rewired.types.Root.edges = [connect("switch.out", "lamp.spare", "current")];
    const { page, shows } = await open(await projectWith(lighting(), rewired), "&compare=1");
    await page.getByRole("link", { name: "connection switch.out → lamp.spare: current" }).click();
    await shows("#canvas .focused.created").toEqual(["+ current"]);
    await page.getByRole("link", { name: "connection switch.out → lamp.in" }).click();
    await shows("#canvas .focused.deleted").toEqual(["− current"]);
    await shows("#canvas .focused").toHaveLength(1);
  });

  it("says what to do about a revision that is not kept", async () => {
    const { link, shows, says } = await open(lights, "&revision=9&compare=8&panel=changes");
    await shows(".notice").toEqual([
      "Revision 9 is not kept. Show the latest, 2",
      "Revision 8 is not kept. Stop comparing",
    ]);
    await says(".failure").toContain("Choose another under Revision or Compare with.");
    await says("body").not.toContain("GET /");
    await link("Stop comparing").click();
    await link("Show the latest, 2").click();
    await shows(DRAWN).toContain("dark");
  });

  it("shows the values that have decided a requirement's constraint", async () => {
    const judged = { condition: "mass < 5 kg", verdict: "failed", values: [{ name: "mass", value: "6 kg" }] };
    const constraints = [{ requirement: "light", name: "limit", ...judged }];
    const { link, says } = await open(await projectWith(onePart({ requirements: ["light"], constraints })));
    await link("Tables").click();
    await link("Requirements").click();
    await says("tbody").toBe("light constraint limit (failed): mass < 5 kg, with mass = 6 kg failed");
  });

  it("has tables, which can be filtered and saved", async () => {
    const { page, link, button, shows, says, violations } = await open(lights);
    await link("Tables").click();
    await shows("tbody tr").toEqual([
      "M.switch open press powered send current closed current",
      "M.switch closed release open",
      "M.lamp dark current lit",
    ]);
    await page.getByLabel("Filter rows").fill("RELEASE");
    await shows("tbody tr").toEqual(["closed release open"]);
    const csvOf = (name) => saved(page, () => page.getByRole("group", { name }).getByText("CSV").click());
    expect((await csvOf("Rows with “RELEASE”")).trim().split("\n").slice(1)).toEqual([
      expect.stringContaining("release"),
    ]);
    expect(await csvOf("Whole table")).toContain("M.lamp");
    await page.getByLabel("Filter rows").clear();

    await link("Items").click();
    await says("tbody").toContain("M.switch out current M.lamp in");
    await link("Requirements").click();
    await says("tbody").toMatch(
      /^saves_power .*The lamp shall go out\..* rule goes_out \(failed\) failed Play 2 steps$/,
    );
    await link("States by events").click();
    await shows("thead").toEqual(["State press release", "State current"]);
    expect(await violations()).toEqual([]);

    await link("lamp").click();
    await shows("caption").toEqual(["M.lamp"]);
    expect(await saved(page, () => button("CSV").click())).toContain("M.lamp,dark,lit");
  });
});

describe("a new revision", () => {
  it("is followed, but leaves a shared comparison as it was", async () => {
    const api = await projectWith(toggle("one"));
    const { page, says } = await open(api);
    await says(DRAWN).toContain("go [one]");
    await page.waitForRequest(/models\?.*wait_after=/);
    await api.ingest(toggle("two"));
    await says(DRAWN).toContain("go [two]");
    await page.getByLabel("Compare with").selectOption("1");
    await says("#changes").toContain("guard: one → two");

    await api.ingest(toggle("three"));
    const shared = await openPage(browser, page.url());
    await shared.says("#changes").toContain("guard: one → two");
    await shared.says("#canvas .updated").toContain("go [two]");
    await shared.link("Show the latest, 3").click();
    await shared.says("#changes").toContain("guard: one → three");
  });

  it("that removes the part leads to its parent, with a note", async () => {
    const api = await projectWith(system({ kept: toggle().types.T, gone: toggle("doomed").types.T }));
    const { page, says } = await open(api, "&part=M.gone");
    await says(DRAWN).toContain("go [doomed]");
    await api.ingest(system({ kept: toggle().types.T }));
    await says(".notice").toContain("M.gone is not in revision 2.");
    await says("#path").toBe("M");
    await page.reload();
    await says(".notice").toContain("M.gone is not in revision 2.");
    await says(DRAWN).toContain("go [ready]");
  });
});

describe("the diagram", () => {
  it("has its part in sight in a long list", async () => {
    const names = Array.from({ length: 120 }, (_, index) => `part_${index}`);
    const parts = Object.fromEntries(names.map((name) => [name, toggle().types.T]));
    const api = await projectWith(system({ ...parts, plain: {} }));
    const { link, says } = await open(api, "&part=M.plain&view=state");
    await says(DRAWN).toMatch(/plain has no states\.$/);
    await expect.poll(async () => (await link("plain").boundingBox()).y).toBeLessThan(1000);
  });

  it("of a large model is its system view, whose boxes open, and is never a stale one", async () => {
    const { page, link, shows, says } = await open(await projectWith(fleet(52)));
    const box = (name) => page.locator("#canvas .node", { has: page.getByText(name, { exact: true }) });
    await link("Run").click();
    await page.getByRole("button", { name: "ev_0_0" }).click();
    await says(FIRED).toMatch(/^group_0/);
    await box("group_0").click();
    await shows(DRAWN).toContain("unit_49");

    await link("States").click();
    await shows(DRAWN).toEqual(expect.arrayContaining(["part unit_49", "10 states inside", "ev_0_1"]));
    await link("System").click();

    await shows(DRAWN).toContain("unit_7");
    const held = new Promise((resolve) => page.route(/state-view/, resolve, { times: 1 }));
    await box("unit_7").click();
    await says("#path").toBe("Fleet.group_0.unit_7");
    await says(".canvas").toContain("Drawing…");
    await shows(DRAWN).toEqual([]);
    await (await held).continue();
    await shows(DRAWN).toContain("ev_7_1");
    await says("#inputs legend").toMatch(/^group_0.unit_7 mode_0 group_0.unit_0 mode_1/);
  });

  it("of a comparison marks a closed box that holds a change, and keeps a deleted part in its group", async () => {
    const edited = fleet(52, { 3: "late" });
    edited.root.parts[1].parts.pop();
    const { link, page, shows } = await open(await projectWith(fleet(52), edited), "&compare=1");
    await shows("#canvas .holds-change text:first-of-type").toEqual(["group_0", "~ group_1"]);
    await link("States").click();
    const box = (name) => page.locator("#canvas .node", { hasText: name });
    expect(await box("part unit_51").getAttribute("data-parent")).toBe(
      await box("part group_1").getAttribute("data-id"),
    );
  });

  it("of a large machine opens folded and readable, and unfolds by click, by key and for a run", async () => {
    const { page, link, button, shows } = await open(await projectWith(onePart(nestedMachine())), "", PHONE);
    await shows(DRAWN).toContain("40 states inside");
    const smallest = await page
      .locator(DRAWN)
      .evaluateAll((all) => Math.min(...all.map((text) => text.getScreenCTM().a * text.getAttribute("font-size"))));
    expect(smallest).toBeGreaterThanOrEqual(9);

    const text = (name) => page.locator("#canvas").getByText(name, { exact: true });
    await text("mode2").dispatchEvent("click");
    await text("phase21").dispatchEvent("click");
    await shows(DRAWN).toContain("s213");
    await page.reload();
    const { y, height } = await page.locator("#canvas").boundingBox();
    await expect
      .poll(async () => Math.abs((await text("phase21").boundingBox()).y - y - height / 2))
      .toBeLessThan(height / 2);
    await text("s213").dispatchEvent("click");
    await page.locator("#canvas").press("o");
    await shows(DRAWN).not.toContain("s217");
    await link("Show all").click();
    await shows(DRAWN).toContain("s217");
    await page.locator("#canvas").press("f");
    await shows(DRAWN).not.toContain("s213");

    await link("Run").click();
    await button("advance").click();
    await shows(ACTIVE).toEqual(["mode0", "phase01", "s010"]);
  });

  it("that is too large even when folded leads to its tables, and says what to do when it is saved", async () => {
    const ring = Array.from({ length: 160 }, (_, index) => `s${index} > s${(index + 1) % 160}: next`);
    const { button, says } = await open(await projectWith(onePart(machine(...ring))));
    await says(".failure").toMatch(/too much for one diagram.*Read it as a table/);
    await button("Download").click();
    await button("SVG").click();
    await says("#downloads .error").toBe(
      "This is too large to draw. Choose a part further down, or download it as Mermaid or DOT.",
    );
  });

  it("opens from an address of the first release, shows a selected element's doc, and is saved", async () => {
    const { states } = await lights.stateView("M.lamp");
    const focus = states.find(({ name }) => name === "lit").id;
    const { page, button, says, violations } = await open(lights, `&part=M.lamp&view=state&revision=2&focus=${focus}`);
    await says(FOCUSED).toMatch(/^lit/);
    await says("#details").toContain(`state lit It shines. ${HOSTILE}`);
    await page.locator("#canvas text", { hasText: "current" }).click();
    await says("#details").toMatch(/transition dark → lit.*current/);

    const text = await saved(page, async () => {
      expect(await violations()).toEqual([]);
      await button("Mermaid").click();
    });
    expect(text).toContain("dark --> lit");
  });

  it("leads from a shared arrow to each of its records", async () => {
    const { page, says } = await open(await projectWith(onePart(machine("idle > idle: ping", "idle > idle: pong"))));
    await page.locator("#canvas text", { hasText: "pong" }).click();
    await says("#details dl").toBe("trigger ping");
    await page.locator("#details").getByRole("link", { name: "pong" }).click();
    await says("#details dl").toBe("trigger pong");
    await says(FOCUSED).toMatch(/ping.*pong/);
  });

  it("is dark in the dark", async () => {
    const { page, shows } = await open(lights, "", { colorScheme: "dark" });
    await shows(DRAWN).toContain("dark");
    const { x, y } = await page.locator("#canvas").boundingBox();
    const corner = () => page.screenshot({ clip: { x: x + 4, y: y + 4, width: 1, height: 1 } });
    const redOf = async (png) =>
      page.evaluate(
        async (bytes) => {
          const context = new OffscreenCanvas(1, 1).getContext("2d");
          context.drawImage(await createImageBitmap(new Blob([new Uint8Array(bytes)])), 0, 0);
          return context.getImageData(0, 0, 1, 1).data[0];
        },
        [...png],
      );
    expect(await redOf(await corner())).toBeLessThan(40);
    await page.emulateMedia({ colorScheme: "light" });
    expect(await redOf(await corner())).toBe(255);
  });
});

describe("without a mouse", () => {
  it("keys choose a part, zoom, select and run", async () => {
    const { page, link, button, tabTo, shows, says } = await open(lights);
    const { keyboard } = page;
    await tabTo(page.getByLabel("Search parts"));
    await keyboard.type("swi");
    await tabTo(link("M.switch"));
    await keyboard.press("Enter");
    await says("#canvas .title").toContain("switch");

    const box = () => page.locator("#canvas svg").boundingBox();
    const fitted = await box();
    await tabTo(page.locator("#canvas"));
    await keyboard.press("+");
    expect((await box()).width).toBeCloseTo(fitted.width * 1.25, 0);
    await keyboard.press("0");
    await keyboard.press("ArrowLeft");
    expect((await box()).x).toBeCloseTo(fitted.x + 60, 0);
    await keyboard.press("n");
    await says("#details").toContain("no details");
    await keyboard.press("n");
    await says("#details").toMatch(/^state (open|closed)/);

    await tabTo(link("Run"));
    await keyboard.press("Enter");
    await tabTo(button("press"));
    await keyboard.press("Enter");
    await shows(ACTIVE).toEqual(["closed"]);
    await keyboard.press("Tab");
    await shows(":focus").toEqual(["release → open"]);
  });

  it("fingers pinch, select and run on a phone", async () => {
    const { page, link, button, shows, says, violations } = await open(lights, "", PHONE);
    await page.locator("#canvas text", { hasText: /^closed$/ }).tap();
    await says("#details").toContain("state closed");

    const width = async () => (await page.locator("#canvas svg").boundingBox()).width;
    const before = await width();
    const frame = await page.locator("#canvas").boundingBox();
    const devtools = await page.context().newCDPSession(page);
    const fingers = (apart) =>
      [-1, 1].map((side, id) => ({ id, x: 195 + side * apart, y: frame.y + frame.height / 2 }));
    for (const [type, touchPoints] of [
      ["touchStart", fingers(40)],
      ["touchMove", fingers(80)],
      ["touchEnd", []],
    ])
      await devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
    await expect.poll(async () => (await width()) / before).toBeCloseTo(2, 1);

    await link("Run").tap();
    await button("press").tap();
    await shows(ACTIVE).toEqual(["closed", "lit"]);
    expect(await page.evaluate(() => [document.documentElement.scrollWidth, visualViewport.scale])).toEqual([390, 1]);
    expect(await violations()).toEqual([]);
  });
});

it("asks for a token, which can be declined, mistyped and forgotten", async () => {
  const guarded = await serviceForTest({ API_TOKENS: "s3cret:write:*,reader:read:*" });
  const { page, button, choose, shows, says, violations } = await openPage(
    browser,
    `${guarded.url}/?project=${lights.project}`,
  );
  const kept = () => page.evaluate(() => sessionStorage.getItem("token"));
  await page.getByLabel("Token", { exact: true }).fill("s3cret");
  expect(await violations()).toEqual([]);
  await page.keyboard.press("Escape");
  await button("Enter a token").click();
  await button("Cancel").click();
  await shows("dialog").toEqual([]);
  expect(await kept()).toBe(null);

  await button("Enter a token").click();
  await says("dialog").toContain("needs a token");
  await page.keyboard.type("wrong\n");
  await says("dialog").toContain("Enter another.");
  await page.keyboard.type("s3cret\n");
  await shows(DRAWN).toContain("dark");
  expect(page.url()).not.toContain("s3cret");

  await button("Forget token").click();
  await says("main").toBe("Nothing can be shown This service needs a token. Enter a token");
  expect(await kept()).toBe(null);

  await button("Enter a token").click();
  await page.getByLabel("Token", { exact: true }).fill("reader");
  await page.keyboard.press("Enter");
  await shows(DRAWN).toContain("dark");
  await choose({ "m.json": toggle() });
  await says("dialog").toContain("may not write");
  await page.keyboard.type("s3cert\n");
  await says("dialog").toContain("does not know that token");
  await button("Cancel").click();
  await says("#upload").toContain("Nothing was stored.");
  expect(await kept()).toBe("reader");
  await shows(DRAWN).toContain("dark");
});
