import { execFileSync } from "node:child_process";
import { join } from "node:path";

/** Each field and allowed value in a JSON schema, as a line such as `.states[].kind=final`. */
function* fieldsOf(schema, at) {
  for (const [key, inner] of Object.entries(schema?.properties ?? {})) {
    yield `${at}.${key}`;
    yield* fieldsOf(inner, `${at}.${key}`);
  }
  if (schema?.items) yield* fieldsOf(schema.items, `${at}[]`);
  for (const option of schema?.anyOf ?? []) yield* fieldsOf(option, at);
  for (const value of schema?.enum ?? []) yield `${at}=${value}`;
}

function* routesOf(openApi) {
  for (const [path, methods] of Object.entries(openApi.paths)) {
    for (const [method, { parameters, requestBody, responses }] of Object.entries(methods)) {
      const route = `${method.toUpperCase()} ${path}`;
      for (const { name, required, schema } of parameters) {
        // A parameter may become optional, since a program that gives it goes on working. It may not become required.
        yield `${route} ?${name}`;
        if (!required) yield `${route} ?${name} (optional)`;
        yield* fieldsOf(schema, `${route} ?${name}`);
      }
      for (const [status, message] of Object.entries({ body: requestBody, ...responses })) {
        for (const [type, { schema }] of Object.entries(message?.content ?? {})) {
          yield `${route} ${status} ${type}`;
          yield* fieldsOf(schema, `${route} ${status} `);
        }
      }
    }
  }
  yield* fieldsOf(openApi.components.schemas.Problem, "problem ");
}

function* commandsOf(root) {
  const help = (...args) =>
    execFileSync(process.execPath, [join(root, "dist/cli/main.js"), ...args, "--help"], { encoding: "utf8" });
  for (const [, command] of help().matchAll(/^ {2}(\w+) \[options\]/gm)) {
    for (const [, flag] of help(command).matchAll(/^ {2}(--[\w-]+)/gm)) yield `command ${command} ${flag}`;
  }
}

/**
 * All that a program can rely on in the build at `root`, one line each. `url` is a service that runs that build.
 * Each setting is among the flags of `serve`. The library's names are in each release's `program.ts`.
 */
export async function surfaceOf(root, url) {
  const openApi = await (await fetch(`${url}/openapi.json`)).json();
  const metrics = await (await fetch(`${url}/metrics`)).text();
  const metricNames = [...metrics.matchAll(/^# TYPE (behavior_\w+)/gm)].map(([, name]) => `metric ${name}`);
  return [...new Set([...routesOf(openApi), ...commandsOf(root), ...metricNames])];
}
