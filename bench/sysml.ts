import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readSysml } from "../src/formats/sysml/read/read-sysml.ts";
import { DEFAULT_LIMITS } from "../src/model/limits.ts";
import { MAIN } from "../test/support/paths.ts";
import { time } from "./measure.ts";

/** By the names of their series, how many files of 250 lines a project has. */
const PROJECTS = { sysml: 40, "sysml large": 400 };
const MOST_ROUNDS = 3;
const UNITS_A_FILE = 6;
const LINES_A_FILE = 250;

const COMMON = `package Common {
    private import ScalarValues::*;
    item def Start;
    item def Stop;
    item def Load { attribute amount : Integer; }
    port def Feed { out item load : Load; }
    abstract part def Unit {
        port input : ~Feed;
        port output : Feed;
        attribute limit : Integer default 5;
    }
}
`;

/** Each differs from all others, so that none is read or checked for another. */
function unit(index, seconds) {
  return `    part def Unit${index} :> Common::Unit {
        doc /* Fills up to its limit, and passes the load on. */
        attribute level : Integer := 0;
        attribute enabled : Boolean := true;
        action pass {
            send new Load(level) via output;
            then assign level := 0;
        }
        exhibit state modes {
            entry; then off;
            state off;
            state running {
                entry; then filling;
                state filling;
                state full;
                state passing { entry pass; }
                transition first filling
                    accept load : Load via input
                    if load.amount > 0 and level < limit
                    do assign level := level + 1
                    then filling;
                transition first filling accept when level >= limit then full;
                transition first full accept after ${seconds} [s] then passing;
                transition first passing accept after 1 [min] then filling;
            }
            state stopping { exit assign level := 0; }
            transition first off
                accept Start
                if enabled
                then running;
            transition first running
                accept Stop
                then stopping;
            transition first stopping accept after 2 [s] then off;
        }
        assert constraint bounded { level <= limit }
    }
`;
}

/** A package of units in a chain, whose last part is of a type from the package before. */
function line(number) {
  const indices = [...Array(UNITS_A_FILE).keys()];
  const text = `package Line${number} {
    private import ScalarValues::*;
    private import SI::*;
    private import Common::*;
${indices.map((index) => unit(index, number * UNITS_A_FILE + index + 1)).join("")}    part def Line {
${indices.map((index) => `        part unit${index} : Unit${index} { attribute :>> limit = ${index + 2}; }`).join("\n")}
        part spare : Line${Math.max(number - 1, 0)}::Unit0;
${indices.map((index) => `        connect unit${index}.output to ${index + 1 < UNITS_A_FILE ? `unit${index + 1}` : "spare"}.input;`).join("\n")}
    }
}
`;
  return text + "\n".repeat(LINES_A_FILE - text.split("\n").length + 1);
}

/** The first of these files also has what they share, and the root. */
function project(count) {
  const numbers = [...Array(count).keys()];
  const parts = numbers.map((number) => `    part line${number} : Line${number}::Line;\n`);
  const head = `${COMMON}part def Plant {\n${parts.join("")}}\n`;
  return numbers.map((number) => ({ name: `line${number}.sysml`, text: (number ? "" : head) + line(number) }));
}

/** Times the reader alone, and the command `export`, which also starts Node, checks the model and prints its bundle. */
export async function timeSysml(rounds, record) {
  for (const [series, count] of Object.entries(PROJECTS)) {
    const files = project(count);
    const folder = mkdtempSync(join(tmpdir(), "behavior-bench-"));
    function read() {
      const { bundle, diagnostics } = readSysml(files, { limits: DEFAULT_LIMITS, root: "Plant" });
      if (bundle?.root.parts.length !== count || diagnostics.length > 0) throw new Error(`${series} was not read.`);
    }
    function exportFolder() {
      const options = { encoding: "utf8", maxBuffer: 1 << 28 };
      const { status, stderr } = spawnSync(process.execPath, [MAIN, "export", `${folder}:Plant`], options);
      if (status !== 0 || stderr) throw new Error(`${series} was not exported: ${stderr}`);
    }
    try {
      for (const { name, text } of files) writeFileSync(join(folder, name), text);
      for (let round = 0; round < Math.min(rounds, MOST_ROUNDS); round++) {
        record(series, await time(read));
        record(`${series} export`, await time(exportFolder));
      }
    } finally {
      rmSync(folder, { recursive: true });
    }
  }
}
