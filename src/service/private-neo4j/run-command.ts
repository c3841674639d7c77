import { spawn } from "node:child_process";

export interface CommandResult {
  /** False too where the program is not installed. */
  ok: boolean;
  /** Standard output, and then standard error. */
  output: string;
  stdout: string;
}

export interface CommandOptions {
  env?: NodeJS.ProcessEnv;
  /** Also the way to limit its time: the `timeout` of `spawn` keeps the process alive after a program is not found. */
  signal?: AbortSignal;
}

/** Runs a program to its end, without a shell. */
export function runCommand(
  program: string,
  args: readonly string[],
  options: CommandOptions = {},
): Promise<CommandResult> {
  const child = spawn(program, args, {
    ...options,
    env: { ...process.env, ...options.env },
    stdio: ["ignore", "pipe", "pipe"],
    // A terminal sends Ctrl-C to a whole process group. The service alone should get it, and stop things in order.
    detached: process.platform !== "win32",
  });
  let stdout = "";
  let stderr = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
  return new Promise((resolve) => {
    const settle = (ok: boolean): void => resolve({ ok, output: `${stdout}${stderr}`.trim(), stdout: stdout.trim() });
    child.on("error", () => settle(false)).on("close", (code) => settle(code === 0));
  });
}

export function lastLines(text: string): string {
  return text.trim().split("\n").slice(-15).join("\n");
}
