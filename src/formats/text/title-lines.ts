const MOST_TITLE_LINES = 5;
/** Titles are looked for in this much of a text. */
const HEAD_CHARACTERS = 4000;

const OPENS_JSON = /^\s*\{\s*("|\/[/*]|\}|$)/;
const OPENS_YAML = /^\s*(---|%|\{|[\w"'-][\w"' -]*:(\s|$))/;
/** A key such as `.common` or `größe` could be a title, were it not for the anchor or the collection that follows. */
const OPENS_YAML_WITH_ODD_KEY =
  /^ *(?:[.$][\w.-]+: +\S|[^\s:]+: +[&{[|>]|[^\s:]+(?<!\.(?:ya?ml|json|txt|md|mmd)): *(?:#.*)?\n(?: *(?:#.*)?\n)*(?: +\S|- ))/;

/** JSON, or what is meant to be. A brace before a bare key opens YAML's flow style instead. */
export function looksLikeJson(text: string): boolean {
  return /^\s*(\[|\/[/*]|\{(?!\s*\w))/.test(text);
}

/** The text with a title or path above the document blanked out, so that every line keeps its number. */
export function withoutTitle(text: string, opensOtherFormat: (rest: string) => boolean): string {
  // Where each of the first lines that say anything begins.
  const lines = [...text.slice(0, HEAD_CHARACTERS).matchAll(/^[ \t]*[^\s#].*/gm)].slice(0, MOST_TITLE_LINES + 1);
  const rest = ({ index }: { index: number }): string => text.slice(index, index + HEAD_CHARACTERS);
  const yamlAt = lines.findIndex((line) => OPENS_YAML.test(line[0]) || OPENS_YAML_WITH_ODD_KEY.test(rest(line)));
  // `File: pump.json` is a title and also YAML. Below YAML, only what stands at the margin can open a new document.
  const opening = lines.find((line, place) => {
    const isInsideYaml = yamlAt >= 0 && place > yamlAt && /^\s/.test(line[0]);
    return !isInsideYaml && (OPENS_JSON.test(rest(line)) || opensOtherFormat(rest(line)));
  });
  const isJsonAlready = /^\s*(\[\s*[[{"\]]|\/\*)/.test(text);
  const start = isJsonAlready ? 0 : ((opening ?? lines[yamlAt])?.index ?? 0);
  return start === 0 ? text : text.slice(0, start).replace(/.+/g, "") + text.slice(start);
}
