import { writeFileSync } from "node:fs";
import { dirname, parse, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describeMachine, isMachine } from "../formats/xstate/describe-machine.ts";
import { InspectedFunctions } from "./inspect-functions.ts";

// Run as a process of its own, since it runs the user's code: `import-machine FILE NAME`. The JSON goes to descriptor 3.
// Two more arguments are the descriptors on which it asks for the files of another commit.

const [file = "", name = "", ownChannel, hooksChannel] = process.argv.slice(2);
if (ownChannel) (await import("./base/use-copy.ts")).useCopy(Number(ownChannel), Number(hooksChannel));

const NO_SUCH_MODEL = 3;

function fail(message: string, exitCode = 1): never {
  console.error(`error: ${message}`);
  process.exit(exitCode);
}

async function load(): Promise<Record<string, unknown>> {
  const url = pathToFileURL(resolve(file)).href;
  if (/\.[cm]?js$/.test(file)) return import(url);
  // By itself tsx looks from the working folder. Its option `tsconfig` would not reach a CommonJS module.
  const tsconfig = (await import("get-tsconfig")).findTsconfig(dirname(resolve(file)));
  if (tsconfig) process.env.TSX_TSCONFIG_PATH ??= tsconfig;
  return (await import("tsx/esm/api")).tsImport(url, import.meta.url);
}

const module = await load().catch((thrown) => {
  const place = String(thrown?.stack)
    .split("\n")
    .find((line) => line.includes(resolve(file)));
  return fail(`${file} failed to import: ${thrown?.message ?? thrown}${place ? `\n  ${place.trim()}` : ""}`);
});
// A CommonJS module's exports are inside its default one.
const inner = module.default && typeof module.default === "object" && !isMachine(module.default) ? module.default : {};
const machines = new Map(Object.entries({ ...module, ...inner }).filter(([, value]) => isMachine(value)));
const names = [...machines.keys()];
const chosen = name || (names.length === 1 ? names[0] : "default") || "";
if (names.length === 0) fail(`${file} exports no XState machine.`, NO_SUCH_MODEL);
if (!machines.has(chosen))
  fail(
    `${name ? `${file} exports no machine named ${JSON.stringify(name)}.` : "Name the machine."} Try ${file}:${names[0]}. It exports: ${names.join(", ")}.`,
    name ? NO_SUCH_MODEL : 1,
  );

const fallbackName = chosen === "default" ? parse(file).name : chosen;
const functions = new InspectedFunctions(file, new URL("..", import.meta.url));
try {
  writeFileSync(3, JSON.stringify(describeMachine(machines.get(chosen), fallbackName, functions)));
} catch (thrown) {
  fail(`${file} cannot be read: ${(thrown as Error).message}`);
}
// The module may have started timers or servers.
process.exit(0);
