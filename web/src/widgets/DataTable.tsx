import { useId } from "preact/hooks";

import type { Grid } from "../../wasm/oddsmith_web";
import { Scroller } from "./Scroller";

interface Props {
  grid: Grid;
  /** What to call a table that has no title. */
  name?: string;
}

/** A cell with more characters than this may wrap, and a row's label with half as many. */
const LONG = 40;

export function DataTable({
  grid: { title, notes, headings, wordy, rows },
  name = "Table",
}: Props) {
  const id = useId();
  const style = (cell: string, column: number) =>
    `${wordy.includes(column) ? "words" : ""} ${cell.length > (column === 0 ? LONG / 2 : LONG) ? "long" : ""}`;
  return (
    <div class="data">
      <h3 id={id} class={title ? undefined : "unseen"}>
        {title || name}
      </h3>
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
      <Scroller name={title || name}>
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
      </Scroller>
    </div>
  );
}
