import { readdirSync } from "node:fs";
import { join } from "node:path";
import { example, walk } from "./models.ts";
import { ROOT } from "./paths.ts";
import { runCli } from "./service.ts";

const PYTHON_ROOTS = { "airlock.py": "Airlock", "hopper.py": "Feeder", "lander.py": "Lander" };

async function sourceOf(file) {
  if (!file.endsWith(".py")) return example(file);
  return (await runCli(["export", `examples/${file}:${PYTHON_ROOTS[file]}`])).stdout;
}

/** The three views of each example's root, by names such as `oven.yaml state`. */
export async function exampleViews() {
  const views = new Map();
  for (const file of readdirSync(join(ROOT, "examples")).filter((name) => name.includes("."))) {
    const model = walk(await sourceOf(file), { name: "M" });
    views.set(`${file} state`, model.stateView(undefined, { depth: 9 }));
    views.set(`${file} action`, model.actionView());
    views.set(`${file} system`, model.systemView(undefined, { depth: 9 }));
  }
  return views;
}
