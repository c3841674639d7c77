import { Argument, Command, CommanderError, Option } from "commander";
import { OUTPUT_FORMATS } from "../formats/format.ts";
import { RequestError } from "../model/request-error.ts";
import { DEFAULT_PICTURE_LIMITS, PICTURE_FORMATS } from "../render/picture-formats.ts";
import {
  CHECK_FORMATS,
  DEFAULT_REPORT_PICTURES,
  DIFF_FORMATS,
  TABLE_FORMATS,
  TABLE_KINDS,
  TESTS_FORMATS,
} from "../review/formats.ts";
import { VERSION } from "../service/package-info.ts";
import { SetupError } from "../service/setup-error.ts";
import { CommandFailure, EXIT } from "./exit.ts";
import {
  wholeNumber,
  withEarlyTarget,
  withFormats,
  withLimits,
  withService,
  withTarget,
  withView,
} from "./shared-options.ts";
import { tell } from "./terminal.ts";

// Each command's code is loaded when it runs, so that `ingest` does not wait for express and the driver to load.

const VIEW_ID = "a stable id, or a dotted path such as Plant.left";
const PART_OR_ROOT = `${VIEW_ID} (default: the whole model)`;
const WAIVERS = ["--waivers <file>", "findings to accept (default: MODEL.waivers.yaml beside the model)"] as const;

/** Runs the command that the process was given, and sets its exit code. */
export async function runProgram(): Promise<void> {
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

  await addServe(program);
  addTransfers(program);
  addReviews(program);
  addRuns(program);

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
}

async function addServe(program: Command): Promise<void> {
  const serve = program
    .command("serve")
    .description("run the service; each flag is also an environment variable, such as NEO4J_URI")
    .option("--example", "Load an example into the project demo, unless NEO4J_URI is set.");
  // Its flags come from the schemas of the settings, which take a tenth of a second to load.
  if (process.argv.includes("serve")) (await import("./serve-flags.ts")).addServeFlags(serve);
}

function addTransfers(program: Command): void {
  withTarget(program.command("export"))
    .description("print a model as a bundle, or in another tool's format")
    .argument("[view-id]", PART_OR_ROOT)
    .addOption(
      new Option("--format <format>", "what to print").choices(["bundle", ...OUTPUT_FORMATS]).default("bundle"),
    )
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
    .option(
      "--if-revision <number>",
      "store only if the model is at this revision, or with 0 if it is new",
      wholeNumber,
    )
    .option("--force", "compare every part with the graph, and repair drift")
    .action(async (target, options) => (await import("./ingest-command.ts")).ingestCommand(target, options));

  withService(withView(program.command("view"), ["json", ...PICTURE_FORMATS, ...OUTPUT_FORMATS], "json"))
    .description("print a view that the service has")
    .argument("<view-id>", VIEW_ID)
    .option("--revision <number>", "an earlier revision", wholeNumber)
    .option("--compare <number>", "mark what has changed since this revision", wholeNumber)
    .action(async (kind, viewId, options) => (await import("./view-command.ts")).viewCommand(kind, viewId, options));
}

function addReviews(program: Command): void {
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
}

function addRuns(program: Command): void {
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
}
