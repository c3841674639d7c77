import { useLayoutEffect, useRef } from "preact/hooks";
import { placeKeepingFocus } from "../state/links.ts";
import { isRunning } from "../state/panel.ts";
import { position } from "../state/run.ts";
import { CHARTS, chart, chartKind } from "../state/run-chart.ts";
import { Link } from "./link.tsx";

/** A wide sequence diagram shrinks this far to fit, and is scrolled from there on. */
const SMALLEST_SCALE = 0.6;

/** The sequence diagram or the timeline of the steps so far, scrolled to the last. */
export function RunChart() {
  const sheet = useRef<HTMLDivElement>(null);
  const { value, error, isLoading } = chart.value;
  const kind = chartKind.value;
  useLayoutEffect(() => {
    const halves = value ? [value.names, value.steps] : [];
    for (const svg of halves) svg.style.minWidth = `${svg.width.baseVal.value * SMALLEST_SCALE}px`;
    sheet.current?.replaceChildren(...halves);
    if (kind === "timeline") sheet.current?.scrollTo({ left: sheet.current.scrollWidth });
    else if (sheet.current && value) scrollToEnd(sheet.current, value.steps);
  }, [value]);
  if (!isRunning.value) return null;
  return (
    <section class={`chart ${kind}`} aria-label={CHARTS[kind]} aria-busy={isLoading}>
      <nav class="pills" aria-label="Pictures of the run">
        {Object.entries(CHARTS).map(([key, title]) => (
          <Link
            key={key}
            to={placeKeepingFocus({ chart: key === "timeline" ? key : undefined })}
            isCurrent={key === kind}
          >
            {title}
          </Link>
        ))}
      </nav>
      <div class="drawing">
        <div ref={sheet} id={kind} class="sheet" tabIndex={value ? 0 : undefined} />
        <div class="over">
          {position.value === 0 && <p class="quiet">The {CHARTS[kind].toLowerCase()} grows here, with each step.</p>}
          {error && <p class="error">{error.message}</p>}
        </div>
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
