// Bundles the page and its libraries into `dist/page`, so that it loads nothing from another host.

import { build } from "esbuild";

await build({
  entryPoints: ["src/page/index.html", "src/page/main.tsx", "src/page/styles/page.css"],
  entryNames: "[name]",
  outdir: "dist/page",
  loader: { ".html": "copy" },
  bundle: true,
  format: "esm",
  minify: true,
  sourcemap: true,
  logLevel: "warning",
});
