/** The words that share a colour with another. The rest name their own. */
const TONES: Record<string, string> = {
  passed: "created",
  mended: "created",
  stored: "created",
  failed: "error",
  unknown: "warning",
  unverified: "warning",
};

/** A severity, a verdict or a kind of change. */
export function Badge({ word }: { word: string }) {
  return <span class={`badge ${TONES[word] ?? word}`}>{word}</span>;
}
