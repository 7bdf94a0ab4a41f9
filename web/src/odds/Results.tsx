import { useMemo } from "preact/hooks";

import type { Excerpt, Grid, Message } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import { DataTable } from "../widgets/DataTable";
import { Figure } from "../widgets/Figure";
import { Downloads } from "./Downloads";
import { Rolls } from "./Rolls";
import type { Shown } from "./useOdds";

interface Props {
  engine: Engine;
  shown: Shown;
  /** The program's. */
  name: string;
  onShowMore?: () => void;
}

export function Results({ engine, shown, name, onShowMore }: Props) {
  const { finished, rolls, gallery, excerpt, choices, verdict } = shown.scene;
  // Thousands of cells needn't be compared again at every key press.
  const tables = useMemo(() => <Tables excerpt={excerpt} />, [excerpt]);
  if (finished === 0) return <p class="vacant">The odds appear here as you type.</p>;
  if (shown.run.question.method.kind === "rolled")
    return <Rolls rolls={rolls} finished={finished} />;
  return (
    <>
      <h2 class="unseen">The odds</h2>
      {gallery.pictures.map((picture, index) => (
        <Figure key={index} picture={picture} />
      ))}
      {gallery.note && <p class="note">{gallery.note}</p>}
      <Downloads engine={engine} shown={shown} name={name} />
      <BestPlay choices={choices} />
      {tables}
      {excerpt.hasMore && (
        <p class="more">
          {onShowMore ? (
            <button onClick={onShowMore}>Show more rows</button>
          ) : (
            "There are more rows than a page can hold. The CSV has them all."
          )}
        </p>
      )}
      <Explanations explanations={verdict.explanations} />
    </>
  );
}

function Tables({ excerpt: { tables, refusal } }: { excerpt: Excerpt }) {
  if (refusal) return <p class="refusal">Sorry, {refusal}.</p>;
  const isWide = tables.some(({ headings }) => headings.length > 2);
  return (
    <div class={isWide ? "tables wide" : "tables"}>
      {tables.map((grid, index) => (
        <DataTable key={index} grid={grid} />
      ))}
    </div>
  );
}

function BestPlay({ choices }: { choices: Grid[] }) {
  if (choices.length === 0) return null;
  return (
    <details class="best-play" open>
      <summary>The best play</summary>
      <div class="tables">
        {choices.map((grid, index) => (
          <DataTable key={index} grid={grid} />
        ))}
      </div>
    </details>
  );
}

function Explanations({ explanations }: { explanations: Message[] }) {
  if (explanations.length === 0) return null;
  return (
    <details class="explanations">
      <summary>How it was worked out</summary>
      <ul>
        {explanations.map(({ text, place }, index) => (
          <li key={index}>
            {place && `Line ${place.line}: `}
            {text}
          </li>
        ))}
      </ul>
    </details>
  );
}
