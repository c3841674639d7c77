// Runs the built command line again and again in one process, since most of a command's time goes into loading its
// modules. `run-cli.ts` sends each command, and reads the real standard output and error up to a mark.

import { pathToFileURL } from "node:url";

const [main, mark] = process.argv.slice(2);
let runProgram;

process.on("message", async ({ args, cwd }) => {
  process.chdir(cwd);
  process.argv = [process.execPath, main, ...args];
  // A command is over when a process of its own would end: when nothing is left to wait for.
  process.channel.unref();
  process.once("beforeExit", () => {
    process.stdout.removeAllListeners("error");
    process.stderr.write(mark);
    process.stdout.write(`${mark}${process.exitCode ?? 0}\n`);
    process.exitCode = undefined;
    process.channel.ref();
  });
  // To import it runs the first command.
  if (runProgram) await runProgram();
  else ({ runProgram } = await import(pathToFileURL(main).href));
});
