// Bundles the command, the library and the page into `dist`. Loading the command's modules one by one would take longer
// than most commands need for their work.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SOURCE = join(ROOT, "src");
const OWN_REQUIRE = /^const require = .*$/m;

/**
 * The packages that most commands load, and the modules whose default export a script could not `require`. All others
 * are loaded from `node_modules`.
 */
const BUNDLED = [
  "@exodus/bytes",
  "@noble/hashes",
  "acorn",
  "commander",
  "csv-stringify",
  "dequal",
  "entities",
  "env-paths",
  "fast-xml-builder",
  "fastest-levenshtein",
  "hast-util-to-html",
  "js-yaml",
  "jsonc-parser",
  "lru-cache",
  "nano-spawn",
  "p-retry",
  "safe-stable-stringify",
  "saxes",
  "zod",
];

/** @type {import("esbuild").BuildOptions} */
const COMMON = { absWorkingDir: ROOT, bundle: true, format: "esm", target: "es2023", logLevel: "warning" };

/** The command, in a folder named `dist`. `edit` may change a file of `src` on its way there.
 * @param {string} dist @param {(file: string, text: string) => string} edit */
export async function bundleCommand(dist, edit = (_, text) => text) {
  /** @satisfies {import("esbuild").BuildOptions} */
  const options = {
    ...COMMON,
    outbase: SOURCE,
    outdir: dist,
    platform: "node",
    mainFields: ["module", "main"],
    metafile: true,
  };
  const plugins = [keepPlaces(edit, "import.meta.url"), choosePackages];
  const results = await Promise.all([
    build({ ...options, entryPoints: ["src/cli/main.ts", "src/cli/save-compiled.ts"], plugins }),
    build({
      ...options,
      entryPoints: filesLoadedByName(),
      chunkNames: "chunks/[name]-[hash]",
      splitting: true,
      plugins,
    }),
    // The one script that `load-program.ts` runs. Without a `require` of their own, the large parsers are part of it.
    build({
      ...options,
      entryPoints: ["src/cli/program.ts"],
      format: "cjs",
      banner: { js: "(function (module, require, scriptUrl) {" },
      footer: { js: "})" },
      outExtension: { ".js": ".cjs" },
      plugins: [keepPlaces((file, text) => edit(file, text).replace(OWN_REQUIRE, ""), "scriptUrl"), choosePackages],
    }),
  ]);
  writeLicenses(
    { inputs: Object.assign({}, ...results.map(({ metafile }) => metafile.inputs)) },
    join(dist, "licenses.txt"),
  );
  // esbuild leaves comments and patterns as they are, and one character past ASCII would add 30 ms to each start.
  const script = join(dist, "cli/program.cjs");
  const escaped = (/** @type {string} */ unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(script, readFileSync(script, "utf8").replace(/[\u0080-\uffff]/g, escaped));
  // V8 knows a script only by its length, and would take the code of an earlier one for this one's.
  rmSync(join(dist, "cli/program.compiled"), { force: true });
}

export async function bundleLibrary() {
  await build({ ...COMMON, entryPoints: ["src/index.ts"], outdir: "dist", platform: "neutral", packages: "external" });
}

/** With all its packages, so that it loads nothing from another host. */
export async function bundlePage() {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: ["src/page/index.html", "src/page/main.tsx", "src/page/styles/page.css"],
    entryNames: "[name]",
    outdir: "dist/page",
    loader: { ".html": "copy" },
    minify: true,
    sourcemap: true,
    metafile: true,
  });
  writeLicenses(metafile, join(ROOT, "dist/page/licenses.txt"));
}

/** Threads, processes and large parsers are loaded by a path that ends in `.js`, where an import ends in `.ts`. */
function filesLoadedByName() {
  const files = readdirSync(SOURCE, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".ts"));
  const loaded = files.flatMap((file) =>
    [...readFileSync(join(SOURCE, file), "utf8").matchAll(/"(\.\.?\/[\w./-]+)\.js"/g)].map(([, path]) =>
      join(SOURCE, dirname(file), `${path}.ts`),
    ),
  );
  return [...new Set(loaded)];
}

/** In whichever chunk a module ends up, `import.meta.url` names the same place in `dist` as it has in `src`.
 * @param {(file: string, text: string) => string} edit @param {string} ownUrl @returns {import("esbuild").Plugin} */
function keepPlaces(edit, ownUrl) {
  return {
    name: "keep-places",
    setup: ({ onLoad }) =>
      onLoad({ filter: /\.ts$/ }, ({ path }) => {
        const file = relative(SOURCE, path).replaceAll("\\", "/");
        const place = JSON.stringify(`/dist/${file.replace(/ts$/, "js")}`);
        const url = `(${ownUrl}.slice(0, ${ownUrl}.lastIndexOf("/dist/")) + ${place})`;
        return { loader: "ts", contents: edit(file, readFileSync(path, "utf8")).replaceAll("import.meta.url", url) };
      }),
  };
}

/** @type {import("esbuild").Plugin} */
const choosePackages = {
  name: "choose-packages",
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^[@a-z]/ }, ({ path, importer }) => {
      const isBundled = !importer.startsWith(SOURCE) || BUNDLED.some((name) => `${path}/`.startsWith(`${name}/`));
      if (isBundled) return undefined;
      // ELK stays apart because of its licence. An `import` would scan its 1.5 MB for exports, and `require` does not.
      return path.startsWith("elkjs/") ? { path, namespace: "required" } : { path, external: true };
    });
    onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `import { createRequire } from "node:module";
        export default createRequire(import.meta.url)(${JSON.stringify(path)});`,
    }));
  },
};

/** The packages' licences ask that their notices go with every copy.
 * @param {{inputs: object}} metafile @param {string} target */
function writeLicenses({ inputs }, target) {
  const folders = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = [...new Set(folders)].map((folder) => {
    const { name, license, author } = JSON.parse(readFileSync(join(ROOT, folder, "package.json"), "utf8"));
    const notice = readdirSync(join(ROOT, folder)).find((file) => /^licen[cs]e/i.test(file));
    const text = notice ? readFileSync(join(ROOT, folder, notice), "utf8") : `${license}, by ${author}`;
    return `${name}\n\n${text}`;
  });
  writeFileSync(target, notices.join("\n\n"));
}
