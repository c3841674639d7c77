import { execFile } from "node:child_process";

export interface CommandResult {
  /** False too where the program is not installed. */
  ok: boolean;
  output: string;
}

/** Runs a program to its end, without a shell. */
export function runCommand(
  program: string,
  args: readonly string[],
  options: { env?: NodeJS.ProcessEnv; timeout?: number } = {},
): Promise<CommandResult> {
  return new Promise((resolve) => {
    execFile(program, args, { ...options, env: { ...process.env, ...options.env } }, (failure, stdout, stderr) =>
      resolve({ ok: failure === null, output: `${stdout}${stderr}`.trim() }),
    );
  });
}

export function lastLines(text: string): string {
  return text.trim().split("\n").slice(-15).join("\n");
}
