import spawn, { SubprocessError } from "nano-spawn";

export interface CommandResult {
  /** False too where the program is not installed. */
  ok: boolean;
  /** Standard output and standard error together. */
  output: string;
  stdout: string;
}

export interface CommandOptions {
  /** Added to this process's own. */
  env?: Record<string, string>;
  /** Also the way to limit its time: the `timeout` of `spawn` keeps the process alive after a program is not found. */
  signal?: AbortSignal;
}

/** Runs a program to its end, without a shell. */
export async function runCommand(
  program: string,
  args: readonly string[],
  options: CommandOptions = {},
): Promise<CommandResult> {
  // A terminal sends Ctrl-C to a whole process group. The service alone should get it, and stop things in order.
  const detached = process.platform !== "win32";
  const result = await spawn(program, args, { ...options, stdin: "ignore", detached }).catch(
    (failure: SubprocessError) => failure,
  );
  return { ok: !(result instanceof SubprocessError), output: result.output.trim(), stdout: result.stdout.trim() };
}

export function lastLines(text: string): string {
  return text.trim().split("\n").slice(-15).join("\n");
}
