/** Azure DevOps, MyST and Pandoc fence a diagram with colons: `::: mermaid`, `:::{mermaid}` or `::: {.mermaid}`. */
export const COLON_FENCE = /^:::+[ \t]*(?:\{\.?)?mermaid\b/im;

/** Inside YAML, as in a prompt, a fence is always indented. So one at the margin makes the file Markdown. */
export function hasFence(text: string): boolean {
  // The plain search is far quicker than the pattern, and this runs on every upload.
  const isAtMargin = (fence: string): boolean => text.startsWith(fence) || text.includes(`\n${fence}`);
  return isAtMargin("```") || isAtMargin("~~~") || (isAtMargin(":::") && COLON_FENCE.test(text));
}
