import { useMemo } from "preact/hooks";

import type { Sheet, Strategy } from "../../wasm/oddsmith_web";
import { DataTable } from "../widgets/DataTable";
import { Figure } from "../widgets/Figure";
import { More } from "../widgets/More";

/** A program's strategy cards. */
export function BestPlay({
  strategy,
  onShowMore,
}: {
  strategy: Strategy;
  onShowMore?: () => void;
}) {
  const { sheets, hasMore, refusal } = strategy;
  // Thousands of cells needn't be compared again at every key press.
  const cards = useMemo(
    () => sheets.map((sheet, index) => <Card key={index} {...sheet} />),
    [sheets],
  );
  if (refusal) return <p class="refusal">No cards: {refusal}.</p>;
  if (sheets.length === 0) return null;
  return (
    <details class="best-play" open>
      <summary>The best play</summary>
      <div class="tables">{cards}</div>
      {hasMore && <More what="situations" onClick={onShowMore} />}
    </details>
  );
}

function Card({ picture, tables }: Sheet) {
  const inText = tables.map((grid, index) => <DataTable key={index} grid={grid} />);
  if (!picture) return <>{inText}</>;
  return (
    <div>
      <Figure picture={picture} />
      <details>
        <summary>As a table</summary>
        {inText}
      </details>
    </div>
  );
}
