import { useId } from "preact/hooks";

import type { Grid } from "../../wasm/oddsmith_web";

interface Props {
  grid: Grid;
  /** What to call a table that has no title. */
  name?: string;
  barColour?: string;
}

/** A cell with more characters than this may wrap. */
const LONG = 40;

export function DataTable({
  grid: { title, notes, headings, wordy, rows },
  name,
  barColour,
}: Props) {
  const id = useId();
  const style = (cell: string, column: number) =>
    `${wordy.includes(column) ? "words" : ""} ${cell.length > LONG ? "long" : ""}`;
  return (
    <div class="data" style={{ "--bar": barColour }}>
      <h3 id={id} class={title ? undefined : "unseen"}>
        {title || (name ?? "Table")}
      </h3>
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
      {/* It takes the focus so that the keyboard can scroll a wide table. */}
      <div class="scroller" role="group" aria-labelledby={id} tabIndex={0}>
        <table aria-labelledby={id}>
          <thead>
            <tr>
              {headings.map((heading, column) => (
                <th key={column} scope="col" class={style(heading, column)}>
                  {heading}
                </th>
              ))}
              {rows[0]?.bar !== undefined && <td aria-hidden="true" />}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ cells, bar }, row) => (
              <tr key={row}>
                {cells.map((cell, column) => {
                  const Cell = column === 0 ? "th" : "td";
                  return (
                    <Cell key={column} class={style(cell, column)}>
                      {cell}
                    </Cell>
                  );
                })}
                {bar !== undefined && (
                  <td class="bar" aria-hidden="true">
                    <div style={{ width: `${100 * bar}%` }} />
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </div>
  );
}
