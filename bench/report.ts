import { COMMAND_ROWS, SAVE_ROWS } from "./commands.ts";
import { ENGINE_ROWS } from "./engine.ts";
import { PICTURE_ROWS } from "./pictures.ts";

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });

/** The results as a Markdown table. A row whose series was not measured is left out. */
export function report({ has, median, highest }) {
  const lines = ["| | product | compared with | result | must reach | aim |", "|---|---|---|---|---|---|"];
  function compare(title, series, unit, [baseName, base], ratioOf, must = "", aim = "") {
    if (!has(series)) return;
    const own = median(series);
    const other = median(base);
    lines.push(
      `| ${title} | ${number(own)} ${unit} | ${baseName} ${number(other)} ${unit} | ${ratioOf(own, other)} | ${must} | ${aim} |`,
    );
  }
  const times = (own, other) => `${number(own / other)} ×`;
  const faster = (own, other) => `${number(other / own)} × faster`;
  const timesAsLong = (own, other) => times(other, own);
  const small = (series) => ["at 1,000:", series];

  compare("first ingest", "first", "ms", ["floor", "floor"], times, "≤ 1.3 ×", "1.1 ×");
  compare("the same bytes again", "same", "ms", ["sweep", "sweep same"], faster, "20 ×", "50 ×");
  compare("one guard changed", "edit", "ms", ["sweep", "sweep edit"], faster, "20 ×", "40 ×");
  compare("one part's state view", "part", "/s", ["plain view", "plain part"], times, "2 ×", "4 ×");
  compare("the same, never seen before", "part uncached", "/s", ["plain view", "plain part"], times, "1.7 ×", "3 ×");
  compare("the whole action view", "whole", "/s", ["plain view", "plain whole"], times, "10 ×", "50 ×");
  compare("10,000 parts: first ingest", "large first", "ms", small("between first"), times, "≤ 12 ×", "10 ×");
  compare("10,000 parts: the same bytes", "large same", "ms", small("between same"), times, "≤ 12 ×", "10 ×");
  compare("10,000 parts: one guard", "large edit", "ms", small("between edit"), times, "≤ 12 ×", "10 ×");
  compare("10,000 parts: one part's view", "large part", "/s", small("part"), timesAsLong, "≤ 1.3 ×", "1.0 ×");
  compare("the same, never seen before", "large part uncached", "/s", small("part uncached"), timesAsLong);
  if (has("memory"))
    lines.push(`| 10,000 parts: peak memory | | | ${number(highest("memory"))} MiB | ≤ 700 MiB | 400 MiB |`);
  if (has("stall"))
    lines.push(`| 10,000 parts: longest stall | | | ${number(highest("stall"))} ms | ≤ 100 ms | 20 ms |`);
  if (has("health"))
    lines.push(`| \`/healthz\` beside a costly request | | | ${number(highest("health"))} ms | < 100 ms | |`);
  for (const [states, { must }] of has("svg 50") ? PICTURE_ROWS : [])
    lines.push(`| an SVG of ${number(states)} states | | | ${number(median(`svg ${states}`))} ms | ${must} | |`);
  const added = (own, other) => `${number(own - other)} ms more`;
  compare("the command line's start", "start", "ms", ["bare Node", "node"], added, "≤ 1,500 ms", "500 ms");
  for (const name of Object.keys(COMMAND_ROWS))
    compare(`\`${name}\` of the satellite`, name, "ms", ["Python's import", "import"], added, "about 1,000 ms more");
  for (const title of Object.values(SAVE_ROWS).filter(has))
    lines.push(`| ${title} | | | ${number(median(title))} ms | ≤ 1,500 ms | 500 ms |`);
  if (!has("ring")) return lines.join("\n");

  for (const title of Object.keys(ENGINE_ROWS))
    lines.push(`| ${title} | | | ${number(median(title))} ms | < 1,000 ms | |`);

  const ringTitle = "a ring of 1,048,576 configurations, whole command";
  if (has("spin")) compare(ringTitle, "ring", "ms", ["Spin", "spin"], faster, "1 ×", "3 ×");
  else lines.push(`| ${ringTitle} | ${number(median("ring"))} ms | Spin or gcc is not installed | | 1 × | 3 × |`);
  compare("6 regions of 7 states", "regions", "ms", ["XState", "xstate"], faster, "50 ×", "200 ×");
  compare("5,000,000 configurations", "more", "ms", ["500,000:", "fewer"], times, "≤ 15 ×", "11 ×");
  lines.push(`| the same: memory for each | | | ${number(highest("bytes each"))} bytes | ≤ 64 | 24 |`);
  return lines.join("\n");
}
