import type { ComponentChildren } from "preact";
import type { Failure, Table } from "../api/shapes.ts";
import { hasManyParts } from "../state/diagram.ts";
import { findings, rules } from "../state/findings.ts";
import { placeOfPart, placeWith } from "../state/links.ts";
import type { Shown } from "../state/shown.ts";
import { TABLES, type TableKind, tableFilter, tableKind, tables } from "../state/tables.ts";
import { Badge } from "./badge.tsx";
import { PlayFinding } from "./finding-entry.tsx";
import { Link } from "./link.tsx";
import { useFirst } from "./show-more.tsx";

const IF_EMPTY: Record<TableKind, string> = {
  transitions: "There is no transition in this part or below it.",
  matrix: "There is no state machine in this part or below it.",
  variables: "There is no variable in this part or below it.",
  items: "No item flows to, from or within this part.",
  requirements: "No requirement concerns this part or those below it.",
  faults: "No set of up to three faults breaks a rule of this part or below it.",
};

/** The tables of the part and all below it. They take the diagram's place. */
export function Tables({ shown: { part } }: { shown: Shown }) {
  const { value = [], error, isLoading } = tables.value;
  const kind = tableKind.value;
  const isCut = kind === "matrix" && hasManyParts(part);
  const hasFaults = rules.value.value?.some(({ has_faults }) => has_faults);
  const offered = Object.entries(TABLES).filter(([key]) => key !== "faults" || hasFaults || key === kind);
  const filled = value.filter(({ rows }) => rows.length > 0);
  const wanted = tableFilter.value.trim().toLowerCase();
  const matching = filled
    .map(({ rows, ...rest }) => ({
      ...rest,
      rows: rows.filter((row) => row.join("\n").toLowerCase().includes(wanted)),
    }))
    .filter(({ rows }) => rows.length > 0);
  return (
    <div id="tables" class="tables">
      <div class="table-controls">
        <nav class="pills" aria-label="Tables">
          {offered.map(([key, title]) => (
            <Link key={key} to={placeWith({ table: key })} isCurrent={key === kind}>
              {title}
            </Link>
          ))}
        </nav>
        <input
          type="search"
          placeholder="Filter rows"
          aria-label="Filter rows"
          value={tableFilter.value}
          onInput={({ currentTarget }) => {
            tableFilter.value = currentTarget.value;
          }}
        />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: It is scrolled by keys. */}
      <section key={`${part.id} ${kind}`} class="table-sheet" aria-label={TABLES[kind]} tabIndex={0}>
        {isLoading && <p class="loading">Listing…</p>}
        {error && (
          <p class="error" role="alert">
            {error.message}
          </p>
        )}
        {isCut && <p class="quiet">Each machine has a matrix of its own. Choose a part further down to see theirs.</p>}
        {!isLoading && !error && !isCut && filled.length === 0 && <p class="quiet">{IF_EMPTY[kind]}</p>}
        {filled.length > 0 && matching.length === 0 && <p class="quiet">No row has that text.</p>}
        {kind === "matrix" && matching.length > 0 && (
          <p class="quiet">An empty cell is an event that the state ignores.</p>
        )}
        {kind === "faults" && matching.length > 0 && (
          <p class="quiet">Each row is a smallest set of faults that breaks the rule, whatever the rule tolerates.</p>
        )}
        {matching.map((table) => (
          <Grid key={kind === "matrix" ? table.rows[0]?.[0] : kind} {...table} kind={kind} />
        ))}
      </section>
    </div>
  );
}

/** Where all rows are of one part, that is the caption and no column. */
function Grid({ columns, rows, failures = [], kind }: Table & { kind: TableKind }) {
  const { first, more } = useFirst(rows);
  const part = rows[0]?.[0];
  const start = columns[0] === "Part" && rows.every(([each]) => each === part) ? 1 : 0;
  const verdictAt = kind === "requirements" ? columns.indexOf("Verdict") : -1;
  return (
    <>
      <table class={kind}>
        {start > 0 && <caption>{part}</caption>}
        <thead>
          <tr>
            {columns.slice(start).map((column, index) => (
              <th key={index} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {first.map((row) => (
            <tr key={row}>
              <th scope="row">{row[start]}</th>
              {row.map(
                (cell, index) =>
                  index > start && (
                    <td key={index}>
                      {index === verdictAt ? (
                        <Verdict word={cell} failures={failures.filter(({ requirement }) => requirement === row[0])} />
                      ) : (
                        breakable(cell, kind)
                      )}
                    </td>
                  ),
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </>
  );
}

/** The requirements have little room, so their long names may break after a dot or an underscore. */
function breakable(text: string, kind: TableKind): ComponentChildren {
  return kind === "requirements"
    ? text.split(/(?<=[._])(?=\p{L})/u).map((piece) => [piece, <wbr key={piece} />])
    : text;
}

/** A requirement's verdict, and the way to each run that fails it. */
function Verdict({ word, failures }: { word: string; failures: readonly Failure[] }) {
  const known = findings.value.value?.entries ?? [];
  return (
    <>
      <Badge word={word} />
      {failures.map(({ kind, part_id, name }) => {
        const code = kind === "rule" ? "rule-broken" : "scenario-fails";
        const finding = known.find((each) => each.code === code && each.part_id === part_id && each.name === name);
        return (
          <p key={`${kind} ${part_id} ${name}`}>
            {failures.length > 1 && <span class="quiet">{name} </span>}
            {finding?.steps ? (
              <PlayFinding finding={finding} />
            ) : (
              <Link to={placeOfPart(part_id, { panel: "findings", focus: part_id, about: `${code}:${name}` })}>
                See why
              </Link>
            )}
          </p>
        );
      })}
    </>
  );
}
