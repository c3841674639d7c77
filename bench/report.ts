import { COMMAND_ROWS, SAVE_ROWS } from "./commands.ts";
import { ENGINE_ROWS } from "./engine.ts";
import { DESIGN_ROWS, UNTRACED_RELEASE } from "./exporter.ts";
import { GROWTH_ROWS } from "./growth.ts";
import { ERRANDS, LOADS } from "./neighbours.ts";
import { PICTURE_ROWS } from "./pictures.ts";

const SPIN_ROWS = {
  ring: "a ring of 1,048,576 configurations, whole command",
  "line-12": "a line of 12 stations with 5,786,632, whole command",
  bins: "three counters with 1,024,000 configurations, whole command",
  "fischer short": "Fischer's lock with 5 processes and delays near 10 ms, whole command",
};

const LARGE_ROWS = {
  "line-30": "a line of 30 stations with 1.1 × 10^17, whole command",
  "ring-100": "a ring of 100 parts with 2.5 × 10^89, whole command",
  "line-20": "a run to where all 20 stations of a line are working",
};

const number = (value) => value.toLocaleString("en", { maximumFractionDigits: value < 10 ? 2 : value < 100 ? 1 : 0 });

/** The results as a Markdown table. A row whose series was not measured is left out. */
export function report({ has, median, highest }) {
  const lines = ["| | product | compared with | result |", "|---|---|---|---|"];
  function compare(title, series, unit, [baseName, base], ratioOf) {
    if (!has(series)) return;
    const own = median(series);
    const other = median(base);
    lines.push(`| ${title} | ${number(own)} ${unit} | ${baseName} ${number(other)} ${unit} | ${ratioOf(own, other)} |`);
  }
  const times = (own, other) => `${number(own / other)} ×`;
  const faster = (own, other) => `${number(other / own)} × faster`;
  const timesAsLong = (own, other) => times(other, own);
  const small = (series) => ["at 1,000:", series];

  compare("first ingest", "first", "ms", ["floor", "floor"], times);
  compare("the same bytes again", "same", "ms", ["sweep", "sweep same"], faster);
  compare("one guard changed", "edit", "ms", ["sweep", "sweep edit"], faster);
  compare("one part's state view", "part", "/s", ["plain view", "plain part"], times);
  compare("the same, never seen before", "part uncached", "/s", ["plain view", "plain part"], times);
  compare("the whole action view", "whole", "/s", ["plain view", "plain whole"], times);
  compare("10,000 parts: first ingest", "large first", "ms", small("between first"), times);
  compare("10,000 parts: the same bytes", "large same", "ms", small("between same"), times);
  compare("10,000 parts: one guard", "large edit", "ms", small("between edit"), times);
  compare("10,000 parts: one part's view", "large part", "/s", small("part"), timesAsLong);
  compare("the same, never seen before", "large part uncached", "/s", small("part uncached"), timesAsLong);
  if (has("memory")) lines.push(`| 10,000 parts: peak memory | | | ${number(highest("memory"))} MiB |`);
  if (has("stall")) lines.push(`| 10,000 parts: longest stall | | | ${number(highest("stall"))} ms |`);
  if (has("health")) lines.push(`| \`/healthz\` beside a costly request | | | ${number(highest("health"))} ms |`);
  for (const states of has("svg 50") ? PICTURE_ROWS.keys() : [])
    lines.push(`| an SVG of ${number(states)} states | | | ${number(median(`svg ${states}`))} ms |`);
  const added = (own, other) => `${number(own - other)} ms more`;
  for (const [load, busy] of has("upload flood") ? Object.entries(LOADS) : []) {
    for (const [errand, title] of Object.entries(ERRANDS)) {
      const longest = highest(`${errand} ${load}`);
      const usual = median(`${errand} usual`);
      lines.push(
        `| the slowest ${title} beside another project's ${busy} | ${number(longest)} ms | usually ${number(usual)} ms | ${added(longest, usual)} |`,
      );
    }
  }
  compare("eight equal searches at once", "equal searches", "ms", ["one:", "one search"], times);
  compare("the command line's start", "start", "ms", ["bare Node", "node"], added);
  for (const name of Object.keys(COMMAND_ROWS))
    compare(`\`${name}\` of the satellite`, name, "ms", ["Python's import", "import"], added);
  for (const title of Object.keys(DESIGN_ROWS))
    compare(`\`check\` of ${title}`, title, "ms", ["Python's import", `import of ${title}`], added);
  const exporting = "exporting 1,000 Python types";
  if (has("untraced export")) compare(exporting, "export", "ms", [`${UNTRACED_RELEASE}:`, "untraced export"], times);
  else if (has("export"))
    lines.push(`| ${exporting} | ${number(median("export"))} ms | git lacks ${UNTRACED_RELEASE} | |`);
  compare("`export` of 10,000 lines of SysML in 40 files", "sysml export", "ms", ["reading:", "sysml"], times);
  compare("reading 100,000 lines in 400 files", "sysml large", "ms", ["a tenth:", "sysml"], times);
  compare("`export` of the same", "sysml large export", "ms", ["a tenth:", "sysml export"], times);
  for (const title of Object.values(SAVE_ROWS).filter(has))
    lines.push(`| ${title} | | | ${number(median(title))} ms |`);
  if (!has("ring")) return lines.join("\n");

  for (const title of Object.keys(ENGINE_ROWS)) lines.push(`| ${title} | | | ${number(median(title))} ms |`);

  for (const title of Object.keys(GROWTH_ROWS))
    compare(title, title, "ms", ["a quarter:", `a quarter of ${title}`], times);
  for (const [series, title] of Object.entries(SPIN_ROWS)) {
    if (has(`${series} in Spin`)) compare(title, series, "ms", ["Spin", `${series} in Spin`], faster);
    else lines.push(`| ${title} | ${number(median(series))} ms | Spin or gcc is not installed | |`);
  }
  compare("the same with delays near 600,000 ms", "fischer long", "ms", ["near 10 ms:", "fischer short"], times);
  lines.push(`| the same with 8 processes | | | ${number(median("fischer eight"))} ms |`);
  compare(
    "`check` of the crossing, with deadlines",
    "crossing rules",
    "ms",
    ["Python's import", "crossing import"],
    added,
  );
  compare("`table faults` of the same", "crossing faults", "ms", ["Python's import", "crossing import"], added);
  for (const [series, title] of Object.entries(LARGE_ROWS))
    lines.push(`| ${title} | | | ${number(median(series))} ms |`);
  compare("6 regions of 7 states, one by one", "regions", "ms", ["XState", "xstate"], faster);
  compare("5,000,000 configurations, one by one", "more", "ms", ["500,000:", "fewer"], times);
  lines.push(`| the same: memory for each | | | ${number(highest("bytes each"))} bytes |`);
  return lines.join("\n");
}
