import { FAINT, INK } from "../../render/look.ts";
import { CHANGE_MARKS } from "../../render/notation.ts";

const tone = ({ colour, fill }: { colour: string; fill: string }): string => `color: ${colour}; background: ${fill};`;

/** No class here is one that the pictures use. A browser lays out a part's section only when it comes into view. */
export const REPORT_STYLE = `
* { box-sizing: border-box; }
body { margin: 0; color: ${INK}; background: white; font: 15px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
header, nav, main { padding: 0 24px; }
h1 { margin: 0; padding-top: 24px; font-size: 1.9em; }
h2 { margin: 1.6em 0 0.6em; padding-bottom: 0.2em; border-bottom: 2px solid ${INK}; font-size: 1.4em; }
h3 { margin: 1.5em 0 0.4em; font-size: 1.15em; }
h2, h3, caption, h3 + p, h2 + p { break-after: avoid; }
p, ul { margin: 0.5em 0; }
a { color: #0550ae; text-decoration: none; }
a:hover { text-decoration: underline; }
code { font: 0.9em ui-monospace, monospace; }
nav h2 { border: 0; font-size: 1.1em; }
nav ul, .bare { padding: 0; list-style: none; }
nav ul ul { margin: 0.2em 0; padding-left: 1em; font-size: 0.93em; }
td .bare { margin: 0; }
table { margin: 0.8em 0; border-collapse: collapse; font-size: 0.93em; }
caption { padding-bottom: 0.3em; font-weight: 600; text-align: left; white-space: nowrap; }
th, td { padding: 4px 9px; border: 1px solid #d0d7de; text-align: left; vertical-align: top; }
th { background: #f6f8fa; }
tr, figure, .sheet, #parts .short { break-inside: avoid; }
figure { margin: 0.8em 0; overflow-x: auto; }
figure > svg { display: block; max-width: 100%; height: auto; }
.aside, .steps { color: ${FAINT}; }
.steps { font-size: 0.93em; }
.badge { padding: 1px 7px; border-radius: 9px; background: #eaeef2; font-size: 13px; font-weight: 600; white-space: nowrap; print-color-adjust: exact; }
.is-passed, .is-added { ${tone(CHANGE_MARKS.created)} }
.is-warning, .is-unknown, .is-unverified, .is-changed { ${tone(CHANGE_MARKS.updated)} }
.is-error, .is-failed, .is-removed { ${tone(CHANGE_MARKS.deleted)} }
@media screen {
  main > section { overflow-x: auto; }
  .many > section { content-visibility: auto; contain-intrinsic-size: auto 1500px; overflow-x: auto; }
  figure > svg { min-width: calc(var(--width) * 0.7px); }
  .sheets { display: none; }
  main { padding-bottom: 50vh; }
}
@media screen and (min-width: 900px) {
  body { padding-left: 260px; }
  nav { position: fixed; inset: 0 auto 0 0; width: 260px; overflow: auto; border-right: 1px solid #d0d7de; background: #f6f8fa; }
}
@page { margin: 16mm 14mm; @bottom-right { content: counter(page) " / " counter(pages); font: 9pt system-ui, sans-serif; } }
@page sideways { size: landscape; }
@media print {
  body { font-size: 10pt; }
  header, nav, main { padding: 0; }
  nav ul ul { columns: 3; }
  a { color: inherit; }
  .badge { font-size: 8.5pt; }
  th, td { padding: 3px 6px; }
  figure { overflow: visible; }
  figure > svg { width: calc(var(--width) * 0.8px); max-height: 225mm; }
  .on-screen { display: none; }
  .sheets figure > svg { width: calc(var(--width) * 0.72px); max-height: none; }
  .sideways { page: sideways; }
  #parts { break-before: page; }
}
`;
