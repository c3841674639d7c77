import { readSysml } from "../../src/formats/sysml/read/read-sysml.ts";
import { checkModel, prepareModel } from "../../src/index.ts";
import { DEFAULT_LIMITS } from "../../src/model/limits.ts";
import { open } from "./systems.ts";

/** A package with these members, which knows the common types and units. */
export function inPackage(members) {
  return `package P { private import ScalarValues::*; private import SI::*;\n${members}\n}`;
}

/** A part `Main` with these members and this machine, and the items `Go`, `Stop` and `Set`. */
export function withMachine(machine, members = "", others = "") {
  return inPackage(`item def Go; item def Stop; item def Set { attribute n : Integer; } ${others}
    part def Main { ${members} exhibit state modes { ${machine} } }`);
}

/** The reader's own answer. `files` is one text, or several by name. */
export function readFiles(files, options = {}) {
  const texts = Object.entries(typeof files === "string" ? { "": files } : files).map(([name, text]) => ({
    name,
    text,
  }));
  return readSysml(texts, { limits: DEFAULT_LIMITS, ...options });
}

/** The type of the root, as a bundle spells it. */
export function rootType(files, options?) {
  const { bundle, diagnostics } = readFiles(files, options);
  if (!bundle) throw new Error(JSON.stringify(diagnostics));
  return JSON.parse(JSON.stringify(bundle.types.get(bundle.root.type)));
}

/** Each as `LINE:COLUMN CODE: MESSAGE`, the errors first. */
export function problemsOf(text) {
  const { errors = [], warnings } = prepareModel(text, { inputFormat: "sysml" });
  return [...errors, ...warnings].map(({ line, column, code, message }) => `${line}:${column} ${code}: ${message}`);
}

/** A model that is ready for questions, with its rules' verdicts by name. */
export function openSysml(text) {
  const opened = open(text);
  const verdicts = () =>
    Object.fromEntries(checkModel(opened.model, {}).rules.map(({ rule, verdict }) => [rule.name, verdict]));
  const can = (condition) => opened.reach(condition).answer;
  return { ...opened, verdicts, can };
}
