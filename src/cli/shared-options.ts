import { Argument, type Command, InvalidArgumentError, Option } from "commander";
import { INPUT_FORMAT_NAMES } from "../formats/format.ts";
import { VIEW_KINDS } from "../render/picture-formats.ts";
import { DEFAULT_PORT } from "../service/default-port.ts";
import { DEFAULT_EXPLORE_LIMITS, HIGHEST_CONFIGURATIONS, HIGHEST_MEMORY_MIB } from "../system/search/limits.ts";
import { loadTarget, type TargetOptions } from "./load-target.ts";

// The arguments and options that several commands take.

const TARGET = "a model file, file.py:Root, package.module:Root, machine.ts:name, or a SysML file or folder[:Root]";
const { PYTHON, BEHAVIOR_PROJECTOR_URL, PORT } = process.env;

export function withTarget(command: Command): Command {
  return command
    .argument("<target>", TARGET)
    .option("--python <path>", "the Python that has tg-model, also taken from PYTHON", PYTHON || "python3")
    .option("--values <file>", "values for a Python model's parameters and attributes, as YAML or JSON")
    .option("--name <name>", "the model's name (default: its root's)")
    .addOption(
      new Option("--input-format <format>", "a model file's format (default: told by its content)").choices(
        INPUT_FORMAT_NAMES,
      ),
    );
}

/** Python takes about as long to export a model as the command's code takes to load, so the two run side by side. */
export function withEarlyTarget(command: Command): Command {
  return withTarget(command).hook("preAction", async () => {
    const target = command.args[command.registeredArguments.findIndex((each) => each.name() === "target")] ?? "";
    const loading = loadTarget(target, command.opts<TargetOptions>(), { findsPlaces: true });
    // The command meets the failure when it awaits the target.
    loading.catch(() => {});
    command.setOptionValue("loading", loading);
    const options = command.opts<TargetOptions & { base?: string }>();
    if (options.base === undefined) return;
    const loadingBase = (await import("./base/load-at-commit.ts")).loadAtCommit(target, options.base, options);
    loadingBase.catch(() => {});
    command.setOptionValue("loadingBase", loadingBase);
  });
}

export function withService(command: Command): Command {
  const url = BEHAVIOR_PROJECTOR_URL || `http://127.0.0.1:${PORT || DEFAULT_PORT}`;
  return command
    .requiredOption("--project <id>", "the project")
    .option("--url <url>", "the service, also taken from BEHAVIOR_PROJECTOR_URL", url);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

export function withView(command: Command, formats: string[], format: string): Command {
  return command
    .addArgument(new Argument("<kind>", "which view").choices(VIEW_KINDS))
    .addOption(new Option("--format <format>", "what to print").choices([...new Set(formats)]).default(format))
    .option("--depth <levels>", "levels of parts below it (default: set by the view)", wholeNumber)
    .addOption(new Option("--hide <what>", "actions to leave out").choices(["effect_only"]))
    .option("--fold <names>", "states or parts to draw as one box, with commas; auto folds as much as is needed")
    .option("--unfold <names>", "what auto must leave in sight")
    .option("--near <name>", "only this state or part, and what lies near it")
    .option("--reach <arrows>", "how far that is (default: 1)", wholeNumber)
    .option("--scenario <name>", "for a sequence or a timeline: the scenario to draw")
    .option("--rule <name>", "for a sequence or a timeline: the shortest run that breaks this rule");
}

/** The first format is the default. */
export function withFormats(command: Command, formats: readonly string[] = ["text", "json"]): Command {
  return command.addOption(new Option("--format <format>", "what to print").choices(formats).default(formats[0]));
}

export function withLimits(command: Command): Command {
  const upTo = (most: number) => (text: string) => {
    const number = wholeNumber(text);
    if (number < 1 || number > most) throw new InvalidArgumentError(`Expected a whole number from 1 to ${most}.`);
    return number;
  };
  const { configurations, memoryMiB } = DEFAULT_EXPLORE_LIMITS;
  return command
    .option("--max-configurations <count>", "where a search gives up", upTo(HIGHEST_CONFIGURATIONS), configurations)
    .option("--max-memory <MiB>", "memory for those configurations", upTo(HIGHEST_MEMORY_MIB), memoryMiB);
}
