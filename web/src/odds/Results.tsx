import { useMemo } from "preact/hooks";

import type { Grid, Message, OddsScene } from "../../wasm/oddsmith_web";
import type { Engine } from "../engine/Engine";
import { DataTable } from "../widgets/DataTable";
import { Chart } from "./chart/Chart";
import { colour } from "./chart/colours";
import { Sketches } from "./chart/Sketches";
import { Downloads } from "./Downloads";
import type { Shown } from "./useOdds";

interface Props {
  engine: Engine;
  shown: Shown;
  onShowMore?: () => void;
}

export function Results({ engine, shown, onShowMore }: Props) {
  const { outputs, sketches, picture, excerpt, choices, explanations } = shown.scene;
  // Thousands of cells needn't be compared again at every key press.
  const tables = useMemo(() => <Tables scene={shown.scene} />, [shown.scene]);
  if (outputs === 0) return <p class="vacant">The odds appear here as you type.</p>;
  return (
    <>
      <div class="chart-heading">
        <h2>{picture?.title ?? "Chance of each outcome"}</h2>
        <Downloads engine={engine} asked={shown} />
      </div>
      {picture && <Chart picture={picture} />}
      <Sketches sketches={sketches} />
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
      <Explanations explanations={explanations} />
    </>
  );
}

function Tables({ scene: { excerpt, sketches, picture } }: { scene: OddsScene }) {
  const { tables, refusal } = excerpt;
  if (refusal) return <p class="refusal">Sorry, {refusal}.</p>;
  const isWide = tables.some(({ headings }) => headings.length > 2);
  // Each table has its curve's colour, where there is a curve for each.
  const hasCurves = picture?.drawing.kind === "curves" && sketches.length === 0;
  return (
    <div class={isWide ? "tables wide" : "tables"}>
      {tables.map((grid, index) => (
        <DataTable key={index} grid={grid} barColour={colour(hasCurves ? index : 0)} />
      ))}
    </div>
  );
}

function BestPlay({ choices }: { choices: Grid[] }) {
  if (choices.length === 0) return null;
  return (
    <details class="best-play" open>
      <summary>The best play</summary>
      <div class="tables wide">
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
