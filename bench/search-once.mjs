// Answers one `reach` by the plain search of the built library, and prints what that took: `node search-once.mjs FILE CONDITION`.

import { readFileSync } from "node:fs";
import { prepareModel, reach } from "../dist/index.js";

const [file, condition] = process.argv.slice(2);
const text = readFileSync(file);
const bytesBefore = process.memoryUsage.rss();
const started = performance.now();
const { configurations } = reach(prepareModel(text).value, { condition }, { setsFrom: Number.POSITIVE_INFINITY });
const ms = performance.now() - started;
console.log(JSON.stringify({ configurations, ms, bytes: process.resourceUsage().maxRSS * 1024 - bytesBefore }));
