import { useLayoutEffect, useRef } from "preact/hooks";
import { isUploading, type Outcome, type Upload, uploads } from "../state/uploads.ts";
import { Badge } from "./badge.tsx";
import { Icon } from "./icon.tsx";

const LONGEST_SOURCE = 120;

/** A result for each file, with the failures first. */
export function UploadReport() {
  const report = useRef<HTMLElement>(null);
  const hasFailed = ({ outcome }: Upload): number => Number(outcome.value.status === "failed");
  const listed = uploads.value.toSorted((a, b) => hasFailed(b) - hasFailed(a));
  const progress = listed.map(({ outcome }) => outcome.value.status).join();
  useLayoutEffect(() => {
    if (progress) report.current?.scrollIntoView({ block: "nearest" });
  }, [progress]);
  function dismiss(): void {
    uploads.value = [];
  }
  return (
    <section ref={report} id="upload" class="upload-report" aria-label="Uploads" aria-live="polite">
      {listed.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: It is scrolled by keys.
        <ul tabIndex={0}>
          {listed.map((upload) => (
            <Result key={upload} name={upload.name} outcome={upload.outcome.value} />
          ))}
        </ul>
      )}
      {listed.length > 0 && !isUploading.value && (
        <button type="button" class="plain" aria-label="Dismiss the report" onClick={dismiss}>
          <Icon name="close" />
        </button>
      )}
    </section>
  );
}

function Result({ name, outcome: { status, message, diagnostics = [] } }: { name: string; outcome: Outcome }) {
  const severity = status === "failed" ? "error" : "warning";
  return (
    <li>
      <Badge word={status} /> <strong>{name}</strong> {message}
      {diagnostics.map((diagnostic) => {
        const { path, file, line, column, source } = diagnostic;
        const where = [file, line === undefined ? path : `line ${line}, column ${column}`].filter(Boolean).join(", ");
        return (
          <p key={diagnostic} class="diagnostic">
            <strong class={severity}>{severity}</strong> {where && `${where}: `}
            {diagnostic.message} {source && <code>{source.slice(0, LONGEST_SOURCE)}</code>}
          </p>
        );
      })}
    </li>
  );
}
