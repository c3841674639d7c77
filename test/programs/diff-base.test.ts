import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { toggle } from "../support/models.ts";
import { MAIN, PYTHON, ROOT } from "../support/paths.ts";
import { folderWith, source } from "../support/python-models.ts";
import { edit, repositoryWith } from "../support/repository.ts";
import { runCli } from "../support/service.ts";

// Each model here has one event, whose name comes from another file. The commit calls it `old`, and the working tree `new`.

const RENAMED = ["+ new", "- old"];

async function diff(cwd, target, env = undefined) {
  const { code, stdout, stderr } = await runCli(["diff", target, "--base", "HEAD", "--format", "json"], { cwd, env });
  expect(code, stderr).toBe(0);
  const { changes, caveats } = JSON.parse(stdout);
  const signs = { created: "+", updated: "~", deleted: "-" };
  const events = changes
    .filter(({ kind }) => kind === "event" || kind === "transition")
    .map(({ change, name }) => `${signs[change]} ${name.split(" ").at(-1)}`);
  return { events: events.sort(), changes, caveats, stderr };
}

const renames = async (cwd, target, env = undefined) =>
  expect(await diff(cwd, target, env)).toMatchObject({ events: RENAMED, caveats: [], stderr: "" });

const python = (prelude) => source("model.event(EVENT)", prelude);
const NAMES = { old: 'EVENT = "old"\n', new: 'EVENT = "new"\n' };

const machine = (prelude) =>
  `import { createMachine } from "xstate";\n${prelude}\nexport default createMachine({ id: "m", initial: "a", states: { a: { on: { [EVENT]: "a" } } } });\n`;
const importing = (specifier) => machine(`import { EVENT } from "${specifier}";`);
const EXPORTS = { old: 'export const EVENT = "old";\n', new: 'export const EVENT = "new";\n' };
const PROJECT = {
  ".gitignore": "node_modules\ngenerated\n",
  "node_modules/xstate": { link: join(ROOT, "node_modules/xstate") },
  "package.json": '{"type": "module"}',
};

describe("an XState module's old version", () => {
  it.each(["module", "commonjs"])("is read through a path alias, in a package of the type %s", async (type) => {
    const { folder } = repositoryWith(
      {
        ...PROJECT,
        "package.json": JSON.stringify({ type }),
        "config/base.json": JSON.stringify({ compilerOptions: { paths: { "@/*": ["../lib/*"] } } }),
        "tsconfig.json": '{"extends": "./config/base.json"}',
        "src/m.ts": importing("@/names"),
        "lib/names/index.ts": 'export * from "./event.js";',
        "lib/names/event.ts": EXPORTS.old,
      },
      { "lib/names/event.ts": EXPORTS.new },
    );
    await renames(folder, "src/m.ts");
  });

  it("is read through a workspace package, by what that exported then", async () => {
    const manifest = (path) => JSON.stringify({ name: "@team/names", type: "module", exports: { "./*": path } });
    const { folder } = repositoryWith(
      {
        ...PROJECT,
        "node_modules/@team/names": { link: "../../packages/names" },
        "packages/app/m.js": importing("@team/names/event"),
        "packages/names/package.json": manifest({ import: "./src/*.js" }),
        "packages/names/src/event.js": EXPORTS.old,
      },
      {
        "packages/names/package.json": manifest("./lib/*.js"),
        "packages/names/src": null,
        "packages/names/lib/event.js": EXPORTS.new,
      },
    );
    await renames(join(folder, "packages/app"), "m.js");
  });

  it("reads the commit's data files, also by a path into the working tree", async () => {
    const { folder, commit } = repositoryWith(PROJECT);
    const read = `import { readFileSync } from "node:fs";\nconst EVENT = readFileSync(${JSON.stringify(join(folder, "event.txt"))}, "utf8");`;
    commit({ "m.js": machine(read), "event.txt": "old" });
    edit(folder, { "event.txt": "new" });
    await renames(folder, "m.js");
  });

  it("imports a submodule at the commit that was recorded", async () => {
    const library = repositoryWith({ "names.js": EXPORTS.old });
    const { folder, git, commit } = repositoryWith({ ...PROJECT, "m.js": importing("./vendor/names.js") });
    git("submodule", "add", library.folder, "vendor");
    commit();
    library.commit({ "names.js": EXPORTS.new });
    git("-C", "vendor", "pull", "--quiet");
    await renames(folder, "m.js");
  });

  it("says that both versions read a package that was copied from the repository", async () => {
    const { folder } = repositoryWith(
      {
        ...PROJECT,
        "package.json": '{"type": "module", "dependencies": {"names": "file:./names"}}',
        "m.js": importing("names/all.mjs"),
        "names/all.mjs": EXPORTS.old,
      },
      { "names/all.mjs": EXPORTS.new, "node_modules/names/all.mjs": EXPORTS.new },
    );
    expect((await diff(folder, "m.js")).caveats).toEqual([expect.stringContaining('"names" is installed as a copy')]);
  });

  it("borrows a generated file, says so, and leads its imports back to the commit", async () => {
    const { folder } = repositoryWith(
      { ...PROJECT, "m.js": importing("./generated/all.js"), "names.js": EXPORTS.old },
      { "generated/all.js": 'export * from "../names.js";', "names.js": EXPORTS.new },
    );
    expect(await diff(folder, "m.js")).toMatchObject({
      events: RENAMED,
      caveats: [expect.stringContaining('Git does not track "generated/all.js"')],
    });
  });
});

describe("a Python model's old version", () => {
  it("lists and reads the commit's data files, and sees none that was added", async () => {
    const prelude = `from pathlib import Path
HERE = Path(__file__).resolve().parent
EVENT = "new" if (HERE / "override.txt").exists() else "".join(each.read_text() for each in sorted(HERE.glob("data/*.txt")))`;
    const { folder } = repositoryWith(
      { "model.py": python(prelude), "data/1.txt": "o", "data/2.txt": "ld" },
      { "data/2.txt": null, "data/3.txt": "x", "override.txt": "" },
    );
    await renames(folder, "model.py:Root");
  });

  it("gives a program that the model starts the commit's files", async () => {
    const prelude = 'import subprocess\nEVENT = subprocess.check_output(["cat", "data/event"], text=True)';
    const { folder } = repositoryWith({ "model.py": python(prelude), "data/event": "old" }, { "data/event": "new" });
    await renames(folder, "model.py:Root");
  });

  it("borrows a generated module that git is not told to ignore", async () => {
    const { folder } = repositoryWith(
      { "model.py": python("import generated\nfrom names import EVENT"), "names.py": NAMES.old },
      { "generated.py": "", "names.py": NAMES.new },
    );
    expect(await diff(folder, "model.py:Root")).toMatchObject({
      events: RENAMED,
      caveats: [expect.stringContaining('"generated.py"')],
      stderr: "",
    });
  });

  it("loads a module by its path in the working tree", async () => {
    const prelude = `import os
from importlib.machinery import SourceFileLoader
exec(SourceFileLoader("names", os.environ["TOP"] + "/names.py").get_code("names"))`;
    const { folder } = repositoryWith(
      { "model.py": python(prelude), "names.py": NAMES.old },
      { "names.py": NAMES.new },
    );
    await renames(folder, "model.py:Root", { PYTHON, TOP: folder });
  });

  describe("with the repository's own package installed", () => {
    const SITE = "import sysconfig; print(sysconfig.get_path('purelib'))";
    const siteOf = (program) => String(execFileSync(program, ["-c", SITE])).trim();
    function installed(filesFor) {
      const model = python("from names import EVENT");
      const { folder } = repositoryWith(
        { "model.py": model, "src/names/__init__.py": NAMES.old },
        { "src/names/__init__.py": NAMES.new },
      );
      const environment = folderWith({});
      execFileSync(PYTHON, ["-m", "venv", "--without-pip", environment]);
      const env = { PYTHON: join(environment, "bin/python") };
      edit(siteOf(env.PYTHON), { "tg.pth": siteOf(PYTHON), ...filesFor(folder, model) });
      return { folder, env };
    }

    it("follows a link to the commit's files", async () => {
      const { folder, env } = installed((top) => ({ names: { link: join(top, "src/names") } }));
      await renames(folder, "model.py:Root", env);
    });

    it("says that both versions read a copy", async () => {
      const { folder, env } = installed((top, model) => ({
        "names.py": NAMES.new,
        "plant.py": model,
        "plant-1.dist-info/METADATA": "Name: plant\n",
        "plant-1.dist-info/RECORD": "names.py,,\n",
        "plant-1.dist-info/direct_url.json": JSON.stringify({ url: `file://${top}`, dir_info: {} }),
      }));
      const { stdout } = await runCli(["diff", "plant:Root", "--base", "HEAD"], { cwd: folder, env });
      expect(stdout).toMatch(/plant\.py", is none of the repository's.*\n.*"plant" is installed as a copy/);
      expect(stdout).toContain(": no changes found, but some may have been missed\n");
    });
  });

  it("has the same digest for code that uses a function on files", async () => {
    const prelude =
      "from os import stat\nimport os\ndef big(ctx, part):\n    return stat('x').st_size > len(os.listdir())";
    const { folder } = repositoryWith({ "model.py": source('model.guard("big", predicate=big)', prelude) });
    expect((await diff(folder, "model.py:Root")).changes).toEqual([]);
  });

  it("is made of only the files that it reads, each through its filter", async () => {
    const log = join(folderWith({ log: "" }), "log");
    const { folder, git } = repositoryWith({
      ".gitattributes": "* filter=note\n",
      "model.py": python("from pkg.names import EVENT"),
      "model.step": "",
      "other.py": "",
      "pkg/names.py": 'EVENT = "pointer"\n',
      "pkg/unused.py": "",
      "scans/large.bin": "",
    });
    edit(folder, { "pkg/names.py": NAMES.new });
    git("config", "filter.note.smudge", `echo %f >> '${log}'; sed s/pointer/old/`);
    await renames(folder, "model.py:Root");
    expect(readFileSync(log, "utf8")).toBe("model.py\npkg/names.py\n");
  });
});

const [READY, ARMED] = ["ready", "armed"].map((guard) => JSON.stringify(toggle(guard)));
const GUARD_EDITED = [{ before: { guard: "ready" }, after: { guard: "armed" } }];

it.each([
  ["a file", "current", { current: { link: "v1/m.json" } }, { current: { link: "v2/m.json" } }],
  ["a folder", "current/m.json", { current: { link: "v1" } }, { current: { link: "v2" } }],
])("follows a link to %s as the commit has it", async (_, target, then, now) => {
  const { folder } = repositoryWith({ "v1/m.json": READY, "v2/m.json": ARMED, ...then }, now);
  expect((await diff(folder, target)).changes).toMatchObject(GUARD_EDITED);
});

it("compares in a hook of a linked worktree", () => {
  const { folder, git } = repositoryWith({ "models/m.json": READY });
  const elsewhere = folderWith({});
  const [linked, result] = [join(elsewhere, "linked"), join(elsewhere, "result")];
  git("worktree", "add", "--quiet", linked);
  const command = `cd models && '${process.execPath}' '${MAIN}' diff m.json --base HEAD --format json > '${result}'`;
  writeFileSync(join(folder, ".git/hooks/pre-commit"), `#!/bin/sh\n${command}\n`, { mode: 0o755 });
  edit(linked, { "models/m.json": ARMED });
  git("-C", linked, "commit", "--all", "--message", "Arm");
  expect(JSON.parse(readFileSync(result, "utf8")).changes).toMatchObject(GUARD_EDITED);
});

it("compares where only GIT_DIR and GIT_WORK_TREE lead to the repository", async () => {
  const { folder } = repositoryWith({ "models/m.json": READY }, { "models/m.json": ARMED });
  execFileSync("mv", [".git", "store"], { cwd: folder });
  const env = { GIT_DIR: "store", GIT_WORK_TREE: ".", PYTHON };
  expect((await diff(folder, "models/m.json", env)).changes).toMatchObject(GUARD_EDITED);
});

it("compares a submodule's file at the commit of the project around it", async () => {
  const library = repositoryWith({ "m.json": READY });
  const { folder, git, commit } = repositoryWith({ README: "" });
  git("submodule", "add", library.folder, "vendor");
  commit();
  library.commit({ "m.json": ARMED });
  git("-C", "vendor", "pull", "--quiet");
  expect((await diff(folder, "vendor/m.json")).changes).toMatchObject(GUARD_EDITED);
});

it.each([
  ["m.json", "{", READY, "JSON"],
  ["model.py", "import missing\n", python(NAMES.new), "No module named 'missing'\n  at model.py:1"],
])("takes %s as new where the commit's is broken, and says why", async (file, broken, mended, reason) => {
  const { folder } = repositoryWith({ [file]: broken }, { [file]: mended });
  const { changes, caveats } = await diff(folder, file.replace(".py", ".py:Root"));
  expect(new Set(changes.map(({ change }) => change))).toEqual(new Set(["created"]));
  expect(caveats).toEqual([expect.stringMatching(/^The model cannot be read at "HEAD"/)]);
  expect(caveats[0]).toContain(reason);
});

it.each([
  ["its module", "models.model:Root", { models: null }],
  ["its root class", "models/model.py:Root", { "models/model.py": "" }],
])("takes a model as removed when %s is gone", async (_, target, edits) => {
  const { folder } = repositoryWith({ "models/model.py": python(NAMES.old) }, edits);
  expect(await diff(folder, target)).toMatchObject({
    events: ["- old"],
    stderr: expect.stringContaining("all of it counts as removed"),
  });
});

it("takes a model as removed, with no error, when its folder is gone", async () => {
  const { folder } = repositoryWith({ "models/model.py": python(NAMES.old) }, { models: null });
  expect(await diff(folder, "models/model.py:Root")).toMatchObject({
    events: ["- old"],
    stderr: expect.stringMatching(/^warning: .* counts as removed\.\n$/),
  });
});

it("fails for a model that neither version has", async () => {
  const { folder: cwd } = repositoryWith({ "m.json": READY });
  expect(await runCli(["diff", "n.json", "--base", "HEAD"], { cwd })).toMatchObject({ code: 2, stdout: "" });
});
