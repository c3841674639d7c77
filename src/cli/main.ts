#!/usr/bin/env node
import { Argument, Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { INPUT_FORMAT_NAMES, OUTPUT_FORMATS } from "../formats/format.ts";
import { RequestError } from "../model/request-error.ts";
import { DEFAULT_PICTURE_LIMITS, PICTURE_FORMATS, VIEW_KINDS } from "../render/picture-formats.ts";
import {
  CHECK_FORMATS,
  DEFAULT_REPORT_PICTURES,
  DIFF_FORMATS,
  TABLE_FORMATS,
  TABLE_KINDS,
  TESTS_FORMATS,
} from "../review/formats.ts";
import { DEFAULT_PORT } from "../service/default-port.ts";
import { VERSION } from "../service/package-info.ts";
import { SetupError } from "../service/setup-error.ts";
import { DEFAULT_EXPLORE_LIMITS, HIGHEST_CONFIGURATIONS, HIGHEST_MEMORY_MIB } from "../system/search/limits.ts";
import { CommandFailure, EXIT } from "./exit.ts";
import { loadTarget, type TargetOptions } from "./load-target.ts";
import { tell } from "./terminal.ts";

// Each command's code is loaded when it runs, so that `ingest` does not wait for express and the driver to load.

const TARGET = "a model file, file.py:Root, package.module:Root, machine.ts:name, or a SysML file or folder[:Root]";
const VIEW_ID = "a stable id, or a dotted path such as Plant.left";
const PART_OR_ROOT = `${VIEW_ID} (default: the whole model)`;
const WAIVERS = ["--waivers <file>", "findings to accept (default: MODEL.waivers.yaml beside the model)"] as const;
const { PYTHON, BEHAVIOR_PROJECTOR_URL, PORT } = process.env;

const program = new Command("behavior-projector")
  .description("Projects state machines and activity flows into Neo4j, and serves them as diagram views.")
  .version(VERSION)
  .showHelpAfterError("(--help shows the usage)")
  .exitOverride()
  .addHelpText(
    "after",
    `
Exit codes: 0 done, ${EXIT.model} the model is wrong or not found, ${EXIT.usage} wrong usage or set-up, ${EXIT.unavailable} service unavailable.
Commands that call the service take their token from API_TOKEN.`,
  );

function withTarget(command: Command): Command {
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
function withEarlyTarget(command: Command): Command {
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

function withService(command: Command): Command {
  const url = BEHAVIOR_PROJECTOR_URL || `http://127.0.0.1:${PORT || DEFAULT_PORT}`;
  return command
    .requiredOption("--project <id>", "the project")
    .option("--url <url>", "the service, also taken from BEHAVIOR_PROJECTOR_URL", url);
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Expected a whole number.");
  return Number(text);
}

function withView(command: Command, formats: string[], format: string): Command {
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
function withFormats(command: Command, formats: readonly string[] = ["text", "json"]): Command {
  return command.addOption(new Option("--format <format>", "what to print").choices(formats).default(formats[0]));
}

function withLimits(command: Command): Command {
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

const serve = program
  .command("serve")
  .description("run the service; each flag is also an environment variable, such as NEO4J_URI")
  .option("--example", "Load an example into the project demo, unless NEO4J_URI is set.");
// Its flags come from the schemas of the settings, which take a tenth of a second to load.
if (process.argv.includes("serve")) (await import("./serve-flags.ts")).addServeFlags(serve);

withTarget(program.command("export"))
  .description("print a model as a bundle, or in another tool's format")
  .argument("[view-id]", PART_OR_ROOT)
  .addOption(new Option("--format <format>", "what to print").choices(["bundle", ...OUTPUT_FORMATS]).default("bundle"))
  .option("--depth <levels>", "levels of parts below it (default: all)", wholeNumber)
  .option("--skip-bad-blocks", "print a Markdown file's model without the diagrams that have errors")
  .action(async (target, viewId, options) =>
    (await import("./export-command.ts")).exportCommand(target, viewId, options),
  );

withService(withTarget(program.command("ingest")))
  .description("upload a model, wait for its job and print what changed")
  .option("--dry-run", "list the changes by name, and write nothing")
  .option("--skip-bad-blocks", "upload a model without the Markdown diagrams or SysML files that have errors")
  .option("--watch", "upload again on every save")
  .option("--if-revision <number>", "store only if the model is at this revision, or with 0 if it is new", wholeNumber)
  .option("--force", "compare every part with the graph, and repair drift")
  .action(async (target, options) => (await import("./ingest-command.ts")).ingestCommand(target, options));

withService(withView(program.command("view"), ["json", ...PICTURE_FORMATS, ...OUTPUT_FORMATS], "json"))
  .description("print a view that the service has")
  .argument("<view-id>", VIEW_ID)
  .option("--revision <number>", "an earlier revision", wholeNumber)
  .option("--compare <number>", "mark what has changed since this revision", wholeNumber)
  .action(async (kind, viewId, options) => (await import("./view-command.ts")).viewCommand(kind, viewId, options));

withLimits(withFormats(withEarlyTarget(program.command("check")), CHECK_FORMATS))
  .description("list a model's findings, with no service; exits 1 on errors")
  .option("--strict", "exit 1 on warnings too")
  .option(...WAIVERS)
  .action(async (target, options) => (await import("./check-command.ts")).checkCommand(target, options));

withLimits(withFormats(withEarlyTarget(program.command("diff")), DIFF_FORMATS))
  .description("list what differs between two versions of a model, and what that does, with no service")
  .usage("[options] <old> <new> | <target> --base <git-ref>")
  .argument("[new]", "the newer version, if the target is the older one")
  .option("--base <git-ref>", "compare the target with what this commit, branch or tag has")
  .action(async (target, newer, options) => (await import("./diff-command.ts")).diffCommand(target, newer, options));

const table = program.command("table").addArgument(new Argument("<kind>", "which table").choices(TABLE_KINDS));
withLimits(withFormats(withEarlyTarget(table), TABLE_FORMATS))
  .description("print a table of a model, with no service")
  .argument("[view-id]", PART_OR_ROOT)
  .option("--depth <levels>", "levels of parts below it (default: all)", wholeNumber)
  .action(async (kind, target, viewId, options) =>
    (await import("./table-command.ts")).tableCommand(kind, target, viewId, options),
  );

withLimits(withEarlyTarget(program.command("report")))
  .description("print a model's diagrams, tables, verdicts and findings as one HTML file, with no service")
  .option("--base <git-ref>", "mark what has changed since this commit, branch or tag")
  .option(...WAIVERS)
  .option("--max-pictures <count>", "how many diagrams to lay out", wholeNumber, DEFAULT_REPORT_PICTURES)
  .action(async (target, options) => {
    // The layout engine takes as long to get going as all else together, so it starts before the command's code loads.
    const { createLayoutPool } = await import("../service/threads/layout-pool.ts");
    const pool = createLayoutPool(DEFAULT_PICTURE_LIMITS, (thrown) => tell(`warning: ${thrown.message}`));
    pool.warmUp();
    await import("./report-command.ts")
      .then(({ reportCommand }) => reportCommand(target, options, pool))
      .finally(pool.close);
  });

withLimits(withFormats(withEarlyTarget(program.command("tests")), TESTS_FORMATS))
  .description("print runs that fire every transition that can fire, with no service; exits 1 if any is undecided")
  .action(async (target, options) => (await import("./tests-command.ts")).testsCommand(target, options));

withFormats(withEarlyTarget(program.command("simulate")))
  .description("run a model's parts together, with no service")
  .argument("<steps-file>", "the steps as JSON or YAML, or - for standard input")
  .argument("[view-id]", PART_OR_ROOT)
  .action(async (target, file, viewId, options) =>
    (await import("./simulate-command.ts")).simulateCommand(target, file, viewId, options),
  );

withLimits(withFormats(withEarlyTarget(program.command("reach"))))
  .description("find a shortest run to a condition, or prove that there is none; exits 1 if that is unknown")
  .argument("<condition>", 'such as "pump=running and not valve=open"')
  .argument("[view-id]", PART_OR_ROOT)
  .action(async (target, condition, viewId, options) =>
    (await import("./reach-command.ts")).reachCommand(target, condition, viewId, options),
  );

withLimits(withEarlyTarget(withView(program.command("draw"), ["json", ...PICTURE_FORMATS], "svg")))
  .description("draw a model, with no service")
  .argument("[view-id]", PART_OR_ROOT)
  .option("--steps <file>", "for a sequence or a timeline: any run, as simulate takes it")
  .action(async (kind, target, viewId, options) =>
    kind === "sequence" || kind === "timeline"
      ? (await import("./draw-run-command.ts")).drawRunCommand(kind, target, viewId, options)
      : (await import("./draw-command.ts")).drawCommand(kind, target, viewId, options),
  );

// A reader that has seen enough, such as `head`, closes the pipe.
process.stdout.on("error", (thrown: NodeJS.ErrnoException) => {
  if (thrown.code !== "EPIPE") throw thrown;
});

try {
  await program.parseAsync();
} catch (thrown) {
  if (thrown instanceof CommanderError) process.exitCode = thrown.exitCode === 0 ? 0 : EXIT.usage;
  else if (thrown instanceof CommandFailure || thrown instanceof SetupError) {
    if (thrown.message) tell(`error: ${thrown.message}`);
    process.exitCode = thrown instanceof CommandFailure ? thrown.exitCode : EXIT.usage;
  } else if (thrown instanceof RequestError) {
    tell(`error: ${thrown.message}`);
    process.exitCode = thrown.code === "bad-request" ? EXIT.usage : EXIT.model;
  } else throw thrown;
}
