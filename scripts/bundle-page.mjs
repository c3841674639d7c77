// Bundles the page and its libraries into `dist/page`, so that it loads nothing from another host.

import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const { metafile } = await build({
  entryPoints: ["src/page/index.html", "src/page/main.tsx", "src/page/styles/page.css"],
  entryNames: "[name]",
  outdir: "dist/page",
  loader: { ".html": "copy" },
  bundle: true,
  format: "esm",
  minify: true,
  sourcemap: true,
  metafile: true,
  logLevel: "warning",
});

// The libraries' licences ask that their notices go with every copy.
const folders = Object.keys(metafile.inputs).flatMap(
  (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? [],
);
const notices = [...new Set(folders)].map(
  (folder) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/LICENSE`, "utf8")}`,
);
writeFileSync("dist/page/licenses.txt", notices.join("\n\n"));
