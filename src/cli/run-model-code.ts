import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import type { Duplex, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { CopyRequest } from "./base/answer-requests.ts";
import { MissingModel, type ReadingError, UnreadableModel } from "./exit.ts";
import { shownPath } from "./shown-path.ts";
import { tell } from "./terminal.ts";

/** The exit code by which the exporter and the importer say that the module or the root does not exist. */
const NO_SUCH_MODEL = 3;
/** The descriptors on which a process asks for another commit's files. */
export const CHANNELS = [4, 5] as const;
const MOST_LINES_KEPT = 200;
const MS_TO_FINISH_PRINTING = 500;

/** Has a process run another commit's version. */
export interface Checkout {
  /** Where it runs. */
  folder: string;
  answer(request: CopyRequest): string;
  /** Takes each line that would go to standard error. */
  onOutput(line: string): void;
}

interface RunOptions {
  /** The descriptor on which it gives its result. */
  resultOn: 1 | 3;
  /** If it is promised and that fails, the process is ended. */
  input?: string | Promise<string>;
  checkout?: Checkout;
}

export interface Ran {
  result: Buffer;
  exitCode: number | null;
  /** The last lines that it has printed. */
  printed: string[];
}

/** Runs a program that runs the user's code. What that prints is passed on as text, since it has the model's names. */
export async function runModelCode(program: string, args: string[], options: RunOptions): Promise<Ran> {
  const { resultOn, input, checkout } = options;
  const child = spawn(program, args, {
    cwd: checkout?.folder,
    stdio: [
      "pipe",
      "pipe",
      "pipe",
      resultOn === 3 ? "pipe" : "ignore",
      ...(checkout ? CHANNELS : []).map(() => "pipe" as const),
    ],
  });
  const closed = once(child, "close");
  // A program that the model has started may live on, and keep the pipes open.
  child.on("exit", () => {
    const stop = (): void => {
      for (const [descriptor, stream] of child.stdio.entries()) if (descriptor !== resultOn) stream?.destroy();
    };
    // The immediate lets what is waiting in the pipes be read first, however late the timer is.
    setTimeout(() => setImmediate(stop), MS_TO_FINISH_PRINTING).unref();
  });
  let failure: unknown;
  function fail(thrown: unknown): void {
    failure ??= thrown;
    child.kill();
  }
  // A process that fails early reads none of it.
  Promise.resolve(input).then((text) => child.stdin?.on("error", () => {}).end(text), fail);
  const streams = child.stdio as unknown as Duplex[];
  const linesOf = (descriptor: number) => createInterface(streams[descriptor] as Readable).on("error", () => {});
  const printed: string[] = [];
  for (const descriptor of resultOn === 1 ? [2] : [1, 2]) {
    linesOf(descriptor).on("line", (line) => {
      if (printed.push(line) > MOST_LINES_KEPT) printed.shift();
      (checkout?.onOutput ?? tell)(line);
    });
  }
  for (const descriptor of checkout ? CHANNELS : []) {
    linesOf(descriptor).on("line", (line) => {
      try {
        streams[descriptor]?.write(`${JSON.stringify(checkout?.answer(JSON.parse(line)))}\n`);
      } catch (thrown) {
        fail(thrown);
      }
    });
  }
  const [[exitCode], result] = await Promise.all([closed, buffer(streams[resultOn] as Readable)]);
  if (failure) throw failure;
  return { result, exitCode, printed };
}

/** What the process has made of the target. If it has failed, it has said why on standard error. */
export function resultOf(ran: Ran, target: string): Buffer {
  if (ran.exitCode !== 0) throw failureOf(ran);
  if (ran.result.length > 0) return ran.result;
  const message = `${target} ended the process while it was imported.`;
  throw new UnreadableModel([{ code: "unreadable-model", message, path: "" }], message);
}

function failureOf({ exitCode, printed }: Ran): UnreadableModel {
  const start = printed.findLastIndex((line) => line.startsWith("error: "));
  const said = printed.slice(start < 0 ? -1 : start).join("\n");
  const places = Array.from(
    said.matchAll(/(?:\bat |\(|^(?!\s))(?:file:\/\/)?([^\n():]*(?::\\[^\n():]*)?\.\w+)(?:\?\S*?)?:(\d+)/gm),
  );
  const [, file, line] = places.find(([, path = ""]) => existsSync(path)) ?? [];
  const error: ReadingError = {
    code: "unreadable-model",
    message: said.replace(/^error: /, "") || "Its code has ended the process.",
    path: "",
    ...(file && { file: shownPath(file), line: Number(line) }),
  };
  return exitCode === NO_SUCH_MODEL && start >= 0 ? new MissingModel([error]) : new UnreadableModel([error]);
}
