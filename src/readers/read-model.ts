import { isMapping } from "../records/bundle.ts";
import { error, type Fault } from "../records/problem.ts";
import { bundleFormat } from "./bundle-format.ts";
import { decodeText } from "./decode-text.ts";
import { foldKey, type Reading } from "./document.ts";
import type { DocumentFormat, ReadContext } from "./format.ts";
import { hookFormat } from "./hook-format.ts";
import { parseJson } from "./parse-json.ts";
import { parseYaml } from "./parse-yaml.ts";

const DOCUMENT_FORMATS: DocumentFormat[] = [bundleFormat, hookFormat];

/** Reads a model in any format, which its content alone decides. */
export function readModel(source: Uint8Array | string, context: ReadContext): Reading {
  const faults: Fault[] = [];
  const text = decodeText(typeof source === "string" ? Buffer.from(source) : source, faults);
  if (text === undefined) return { faults };
  if (text.trim() === "") return { faults: [error("empty", [], "The file is empty.")] };
  if (/^(from tg_model\b.* import |import tg_model\b)/m.test(text)) {
    const message = "This is Python, which the server never runs. Use `behavior-projector ingest model.py:Root`.";
    return { faults: [error("unknown-format", [], message)] };
  }

  // A brace before a bare key opens YAML's flow style.
  const isJson = /^\s*(\[|\/[/*]|\{(?!\s*\w))/.test(text);
  const document = (isJson ? parseJson : parseYaml)(text, context.limits, faults);
  if (!document) return { faults };
  const entries = isMapping(document.value) ? Object.entries(document.value) : [];
  const keys = new Map(entries.map(([key, value]) => [foldKey(key), value]));
  const format = DOCUMENT_FORMATS.find((candidate) => candidate.recognizes(keys));
  if (!format) {
    const message = "This is no model. Expected a bundle, with `types` and `root`, or the output of tg-model's hook.";
    return { faults: [...faults, error("unknown-format", [], message)] };
  }
  const reading = format.read(document, keys, context);
  return { ...reading, faults: [...faults, ...reading.faults] };
}
