import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { sysmlOf } from "../../src/cli/sysml-target.ts";
import { folderWith } from "../support/python-models.ts";
import { edit, repositoryWith } from "../support/repository.ts";
import { runCli } from "../support/run-cli.ts";
import { BROKEN, HOUSE, lamp } from "../support/sysml-project.ts";

function house(edits = {}) {
  const cwd = folderWith({});
  edit(cwd, { ...HOUSE, ...edits });
  return { cwd, run: (...args) => runCli(args, { cwd }) };
}

/** Its line 10 has a state that nothing leads to. */
const WITH_LOST_STATE = { "house/parts/lamp.sysml": lamp().replace("        }", "            state lost;\n        }") };

describe("a target", () => {
  it.each([
    ["house", "Room"],
    ["house/", "Room"],
    ["house:Lamp", "Lamp"],
    ["house::Lamps::Lamp", "Lamp"],
    ["./house/:Lamps::Lamp", "Lamp"],
  ])("%s has the root %s", async (target, name) => {
    const { code, stdout, stderr } = await house().run("export", target);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(JSON.parse(stdout).root.name).toBe(name);
  });

  it("keeps a colon that is in a path or in a quoted name", () => {
    const { cwd } = house({ "a:b/c.sysml": "" });
    expect(sysmlOf(join(cwd, "a:b"))).toEqual({ path: join(cwd, "a:b") });
    expect(sysmlOf("m.SysML:P::'a:b'")).toEqual({ path: "m.SysML", root: "P::'a:b'" });
    for (const target of ["lib/m.py:Root", "lib/m.ts:name", "package.module:Root"])
      expect(sysmlOf(target), target).toBeUndefined();
  });

  it("is Python where a package has the folder's name, unless it ends in a slash", async () => {
    const { run } = house({ "house/__init__.py": "" });
    expect((await run("check", "house:Room")).code).toBe(1);
    expect((await run("check", "house/:Room")).code).toBe(0);
  });

  it("passes over hidden and installed files, and reads a file once however many links lead to it", async () => {
    const { run } = house({
      "house/.old/lamp.sysml": BROKEN,
      "house/._house.sysml": "\0",
      "house/node_modules/x/x.sysml": BROKEN,
      "house/notes.txt": BROKEN,
      "house/same.sysml": { link: "house.sysml" },
      "house/parts/up": { link: ".." },
    });
    expect(await run("check", "house")).toMatchObject({ code: 0, stderr: "" });
  });

  it("that is one file and misses a name says that the files beside it were not read", async () => {
    const { stderr } = await house().run("export", "house/house.sysml");
    expect(stderr).toContain(
      "Only house/house.sysml was read. To read the files beside it too, give their folder: house",
    );
  });

  it.each([
    ["empty", 2, "empty cannot be read: it is a folder with no .sysml file."],
    ["gone.sysml:Room", 2, "gone.sysml cannot be read: there is no such file or folder."],
    [
      "./house/parts:Lam",
      1,
      'house/parts: error: No part, state, action or package is named "Lam". Did you mean "Lamp"?',
    ],
  ])("%s is refused with its cause", async (target, code, message) => {
    const ran = await house({ "empty/notes.txt": "" }).run("check", target);
    expect(ran).toMatchObject({ code, stderr: expect.stringContaining(message) });
  });
});

describe("a finding", () => {
  it("has the file and the line of its declaration, and for GitHub without links", async () => {
    const { run } = house({ ...WITH_LOST_STATE, home: { link: "house" } });
    expect((await run("check", "home")).stdout).toMatch(/^home\/parts\/lamp.sysml:10: Room.lamp: /);
    expect((await run("check", "home", "--format", "github")).stdout).toContain("file=house/parts/lamp.sysml,line=10");
    const [result] = JSON.parse((await run("check", "home", "--format", "sarif")).stdout).runs[0].results;
    expect(result.locations[0].physicalLocation).toMatchObject({
      artifactLocation: { uri: "house/parts/lamp.sysml" },
      region: { startLine: 10 },
    });
  });

  it.each(["house.waivers.yaml", "house/waivers.yaml"])("is waived by %s", async (file) => {
    const { run } = house({ ...WITH_LOST_STATE, [file]: "- {code: unreachable-state, name: lost, reason: Planned}" });
    const { waived } = JSON.parse((await run("check", "house:Room", "--format", "json")).stdout);
    expect(waived).toMatchObject([{ name: "lost", reason: "Planned" }]);
  });
});

describe.each([
  ["does not parse", BROKEN, "house/shed.sysml:4:9: "],
  ["is no text", "\0", "house/shed.sysml: "],
])("a file that %s", (_, text, place) => {
  it("is named, and the commands go on without it", async () => {
    const { run } = house({ "house/shed.sysml": text });
    for (const args of [["check"], ["export"], ["draw", "state"], ["table", "transitions"]])
      expect(await run(...args, "house:Room"), args[0]).toMatchObject({
        code: 0,
        stderr: expect.stringContaining(`${place}warning`),
      });
  });

  it("fails a check that names no root, since it may hold a part of the model", async () => {
    const { code, stdout } = await house({ "house/shed.sysml": text }).run("check", "house", "--format", "json");
    expect(code).toBe(1);
    expect(JSON.parse(stdout).errors).toMatchObject([{ code: "skipped-file", file: "house/shed.sysml" }]);
  });

  it("is an error where the root needs it", async () => {
    const { code, stderr } = await house({ "house/parts/lamp.sysml": text.replace("Sheds", "Lamps") }).run(
      "export",
      "house:Room",
    );
    expect(code).toBe(1);
    expect(stderr).toContain(place.replace("shed", "parts/lamp"));
  });
});

describe("diff --base", () => {
  async function changes(cwd, target) {
    const { code, stdout, stderr } = await runCli(["diff", target, "--base", "HEAD", "--format", "json"], { cwd });
    expect(code, stderr).toBe(0);
    const states = JSON.parse(stdout).changes.filter(({ kind }) => kind === "state");
    return states.map(({ change, name }) => `${change} ${name}`).sort();
  }

  it("reads the folder as the commit has it, with files that have since come or gone", async () => {
    const { folder } = repositoryWith(HOUSE, { "house/parts": null, "house/new/light.sysml": lamp("bright") });
    for (const [cwd, target] of [
      [folder, "house"],
      [folder, "house:Lamp"],
      [folder, "."],
      [join(folder, "house"), ".:Home::Room"],
    ])
      expect(await changes(cwd, target), target).toEqual(["created bright", "deleted lit"]);
  });

  it("finds no change where a definition has only moved", async () => {
    const { folder } = repositoryWith(HOUSE, { "house/parts": null, "house/light.sysml": lamp() });
    expect(await changes(folder, "house")).toEqual([]);
  });

  it("gives both versions one name where the folder names the model", async () => {
    const { folder } = repositoryWith({ ...HOUSE, "top.sysml": "part spare : Lamps::Lamp;" }, {});
    const { stdout } = await runCli(["diff", ".", "--base", "HEAD", "--format", "json"], { cwd: folder });
    expect(JSON.parse(stdout)).toMatchObject({ model: basename(folder), changes: [], caveats: [] });
  });

  it("counts a new folder as new, and a deleted one as removed", async () => {
    expect(await changes(repositoryWith({ a: "" }, HOUSE).folder, "house")).toEqual(["created dark", "created lit"]);
    const { folder } = repositoryWith(HOUSE, { house: null });
    expect(await changes(folder, "house")).toEqual(["deleted dark", "deleted lit"]);
  });
});
