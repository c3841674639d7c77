import { type Command, Option } from "commander";
import { SETTINGS } from "../service/settings.ts";

/** Gives the command a flag for each setting, and has it run the service. */
export function addServeFlags(serve: Command): void {
  const options = Object.entries(SETTINGS.shape).map(([name, schema]) => {
    const byDefault = String(schema.parse(undefined) ?? "");
    const flag = `--${name.toLowerCase().replaceAll("_", "-")} <value>`;
    return [name, new Option(flag, `${schema.description}${byDefault && ` (default: ${byDefault})`}`)] as const;
  });
  for (const [, option] of options) serve.addOption(option);
  serve.action(async (given) => {
    const flags = Object.fromEntries(options.map(([name, option]) => [name, given[option.attributeName()]]));
    await (await import("./serve-command.ts")).serveCommand(flags, Boolean(given.example));
  });
}
