import { error } from "../../../model/diagnostic.ts";
import type { NamedText, Reading, SysmlContext } from "../../format.ts";
import { printRulesPackage, RULES_PACKAGE } from "../behavior-rules.ts";
import { chooseRoot } from "./choose-root.ts";
import { Instances } from "./instances.ts";
import type { Model } from "./model.ts";
import { linkImports } from "./names/link-imports.ts";
import { Names } from "./names/names.ts";
import { Refusal, Report } from "./report.ts";
import { type Element, elementsIn } from "./syntax/element.ts";
import { parseFile } from "./syntax/parse-file.ts";
import { toBundle } from "./to-bundle.ts";
import { translateModel } from "./translate-model.ts";

/** Reads the files of a SysML v2 model. */
export function readSysml(texts: readonly NamedText[], context: SysmlContext): Reading {
  const { limits, root, fallbackName = "Model", skipBadFiles = false } = context;
  const files = texts.map(({ name, text }) => parseFile(name, text, limits));
  // A copy among the files may have only some of the definitions.
  const all = [...files, parseFile(RULES_PACKAGE, printRulesPackage(), limits)];
  const report = new Report();
  const names = new Names(all, limits);
  const instances = new Instances(names, report, limits);
  const elements = all.flatMap((file) => elementsIn(file));
  const model: Model = { limits, report, names, inheritance: names.inheritance, instances, elements, parts: new Map() };

  let reading: Omit<Reading, "diagnostics"> = {};
  let missingRoot: string | undefined;
  try {
    for (const circle of linkImports(names, elements)) report.add(circle);
    const sound = files.filter(({ file }) => file.faults.length === 0);
    const choice = chooseRoot(model, skipBadFiles && root === undefined && sound.length > 0 ? sound : files, root);
    if (typeof choice === "string") missingRoot = choice;
    else reading = toBundle(model, translateModel(model, choice, choice.name ?? fallbackName, files[0] as Element));
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    report.add(thrown.problem);
  }
  for (const circle of names.inheritance.circles) report.add(circle);

  const broken = files.map(({ file }) => file).filter(({ faults }) => faults.length > 0);
  const wanted = missingRoot === undefined ? [...instances.missing] : (root?.split("::") ?? []);
  const isNeeded = ({ file }: Pick<Element, "file">): boolean =>
    !skipBadFiles ||
    broken.length === files.length ||
    instances.usedFiles.has(file) ||
    wanted.some((name) => file.skipped.has(name));
  const needed = broken.filter((file) => isNeeded({ file }));
  for (const file of broken) {
    for (const { at, message, isLimit } of file.faults) {
      if (needed.includes(file)) report.error({ file, at }, isLimit ? "limit-exceeded" : "syntax", message);
      else report.warn({ file, at }, "skipped-file", `${message} The file is left out.`);
    }
  }
  // A name may be missing only because its declaration did not parse.
  report.withdraw((problem) => "name" in problem && needed.some(({ skipped }) => skipped.has(problem.name as string)));
  const diagnostics = report.list(files.map(({ file }) => file));
  if (missingRoot !== undefined && needed.length === 0) diagnostics.push(error("unknown-root", [], missingRoot));
  const isWhole = needed.length === 0 && !diagnostics.some(({ severity }) => severity === "error");
  return isWhole ? { ...reading, diagnostics } : { diagnostics };
}
