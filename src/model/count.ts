/** `1 part`, `1,000 parts`, or `about 1.1 × 10^17 parts`. A number that is too large to be exact can come as digits. */
export function count(amount: number | string, noun: string): string {
  const digits = typeof amount === "string" || amount > Number.MAX_SAFE_INTEGER ? BigInt(amount).toString() : undefined;
  if (digits) return `about ${(Number(digits.slice(0, 3)) / 100).toFixed(1)} × 10^${digits.length - 1} ${noun}s`;
  // Nearly every command ends with a count, and the first `toLocaleString` takes 20 ms to load its tables.
  return `${String(amount).replace(/\B(?=(\d{3})+$)/g, ",")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function countFindings({ error, warning, note }: Record<"error" | "warning" | "note", number>): string {
  return `${count(error, "error")}, ${count(warning, "warning")}, ${count(note, "note")}`;
}
