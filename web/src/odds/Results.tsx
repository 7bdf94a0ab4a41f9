import { useMemo } from "preact/hooks";

import type { Excerpt, Message } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import { DataTable } from "../widgets/DataTable";
import { Figure } from "../widgets/Figure";
import { More } from "../widgets/More";
import { BestPlay } from "./BestPlay";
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
  const { finished, rolls, gallery, excerpt, strategy, verdict } = shown.scene;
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
      <BestPlay strategy={strategy} onShowMore={onShowMore} />
      {tables}
      {excerpt.hasMore && <More what="rows" onClick={onShowMore} />}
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
