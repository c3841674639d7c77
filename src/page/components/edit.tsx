import { valueText } from "../wording.ts";

/** An old value and the new one. */
export function Edit({ before, after }: { before: unknown; after: unknown }) {
  return (
    <>
      <del>{valueText(before)}</del> → <ins>{valueText(after)}</ins>
    </>
  );
}
