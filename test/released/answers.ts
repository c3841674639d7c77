import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decodeHTML } from "entities";
import { SaxesParser } from "saxes";
import { ROOT } from "../support/paths.ts";

/** Oldest first. */
export const RELEASES = ["d44a9ee", "3e064db"];

export const recordingOf = (release, name) => join(ROOT, "test/released", release, name);
export const recordedLines = (release, name) => readFileSync(recordingOf(release, name), "utf8").trimEnd().split("\n");
export const recorded = (release, name) => recordedLines(release, name).map((line) => JSON.parse(line));

/** A new folder with these `[name, text]`. Its name is fixed, since a finding or a title can hold it. */
export function writeFiles(files) {
  const folder = join(mkdtempSync(join(tmpdir(), "behavior-released-")), "models");
  mkdirSync(folder);
  for (const [name, text] of files) writeFileSync(join(folder, name), text);
  return folder;
}

/** How many configurations a search visits is no part of its answer, and where a box lies is for the layout's tests. */
const NOT_PROMISED = new Set(["configurations", "x", "y", "width", "height", "points"]);

function elementsOf(xml) {
  const lines = [];
  const parser = new SaxesParser();
  parser.on("opentag", ({ name, attributes }) => {
    lines.push(`<${name}>`, ...Object.entries(attributes).map(([key, value]) => `${key}=${value}`));
  });
  parser.on("text", (text) => lines.push(...text.split("\n")));
  parser.write(xml).close();
  return lines;
}

function wordsOf(markup) {
  return markup.split(/<style.*?<\/style>|<[^>]*>/s).map((text) => decodeHTML(text));
}

/**
 * What a text says, apart from how it is spelled. JSON is its value. Any other is `{lines}`: the words of a page or a
 * picture, the elements and attributes of other XML, or the lines of plain text.
 */
export function readAnswer(text) {
  if (/^(\{|\[[[{"\]])/.test(text))
    return JSON.parse(text, (key, value) => (NOT_PROMISED.has(key) ? undefined : value));
  const isDrawn = /^<!doctype html|<svg /i.test(text);
  const lines = isDrawn ? wordsOf(text) : text.startsWith("<") ? elementsOf(text) : text.split("\n");
  return { lines: lines.map((line) => line.trim()).filter(Boolean) };
}

/** How `corrections.ts` and a failed test name a request, such as `POST /reach view_id=Crane {"condition":"…"}`. */
export function nameOfRequest({ path, query = {}, body }) {
  const parameters = Object.entries(query).map(([name, value]) => `${name}=${value}`);
  return [body ? "POST" : "GET", path, ...parameters, ...(body ? [JSON.stringify(body)] : [])].join(" ");
}

export async function answerToRequest(api, { path, query, body }) {
  const { status, text } = await api.send(body ? "POST" : "GET", path, query, { body: JSON.stringify(body) });
  return { status, answer: readAnswer(text) };
}

/** What a release's `program.ts` has printed, by title. */
export function answersOfProgram(output) {
  const shown = output.trimEnd().split("\n");
  return new Map(shown.map((line) => JSON.parse(line)).map(([title, text]) => [title, readAnswer(text)]));
}
