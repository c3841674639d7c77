/** `1 part`, or `1,000 parts`. */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

export function countFindings({ error, warning, note }: Record<"error" | "warning" | "note", number>): string {
  return `${count(error, "error")}, ${count(warning, "warning")}, ${count(note, "note")}`;
}
