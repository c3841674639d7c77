import { useLayoutEffect, useRef } from "preact/hooks";
import { isRunning } from "../state/panel.ts";
import { position, sequence } from "../state/run.ts";

/** A wide diagram shrinks this far to fit, and is scrolled from there on. */
const SMALLEST_SCALE = 0.6;

/** The sequence diagram of the steps so far, scrolled to the last. */
export function Sequence() {
  const sheet = useRef<HTMLDivElement>(null);
  const { value, error, isLoading } = sequence.value;
  useLayoutEffect(() => {
    const halves = value ? [value.names, value.steps] : [];
    for (const svg of halves) svg.style.minWidth = `${svg.width.baseVal.value * SMALLEST_SCALE}px`;
    sheet.current?.replaceChildren(...halves);
    if (sheet.current && value) scrollToEnd(sheet.current, value.steps);
  }, [value]);
  if (!isRunning.value) return null;
  return (
    <section class="sequence" aria-label="Sequence diagram" aria-busy={isLoading}>
      <div ref={sheet} id="sequence" class="sheet" tabIndex={value ? 0 : undefined} />
      <div class="over">
        {position.value === 0 && <p class="quiet">The sequence diagram grows here, with each step.</p>}
        {error && <p class="error">{error.message}</p>}
      </div>
    </section>
  );
}

/** The lowest text belongs to the last step. `scrollIntoView` would move the whole page too. */
function scrollToEnd(sheet: HTMLElement, svg: SVGSVGElement): void {
  const boxes = Array.from(svg.querySelectorAll("text"), (text) => text.getBoundingClientRect());
  const lowest = boxes.toSorted((a, b) => a.bottom - b.bottom).at(-1);
  const frame = sheet.getBoundingClientRect();
  const left = lowest ? (lowest.left + lowest.right - frame.left - frame.right) / 2 : 0;
  sheet.scrollBy({ top: sheet.scrollHeight, left });
}
