import { printable } from "../model/printable.ts";

/**
 * Users' text as it must stand in GitHub's Markdown to be shown as it is, on one line. An underscore between letters
 * marks nothing, and stays. An empty comment after `@` or `#` keeps a name from calling a person or an issue.
 */
export function escapeMarkdown(text: string): string {
  return printable(text.replace(/\r\n?/g, "\n"))
    .replace(/[\\`*[\]<>&|~$]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|:(?=\/\/|[\w+-]+:)|(?<=www)\./giu, "\\$&")
    .replace(/[@#](?=\w)/g, "$&<!---->")
    .replaceAll("\n", "<br>");
}

/** For text that opens a paragraph or a list's entry, where more signs have a meaning. */
export function escapeLineStart(markdown: string): string {
  return markdown.trimStart().replace(/^[#+=-]|(?<=^\d+)[.)]/, "\\$&");
}

/** The fence is longer than any run of backticks inside. */
export function fenced(language: string, text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
