import type { Picture } from "../../../wasm/oddsmith_web";
import { Curves } from "./Curves";
import { HeatMap } from "./HeatMap";
import { SpanRows } from "./SpanRows";

export function Chart({ picture: { title, notes, labels, drawing } }: { picture: Picture }) {
  const names = { labels, description: `${title}, as a chart. The figures follow in a table.` };
  return (
    <div class="chart">
      {notes.map((note) => (
        <p key={note} class="note">
          {note}
        </p>
      ))}
      {drawing.marks.length === 0 ? (
        <p class="vacant">There are no outcomes to draw.</p>
      ) : drawing.kind === "curves" ? (
        <Curves chances={drawing} {...names} />
      ) : drawing.kind === "heat-map" ? (
        <HeatMap chances={drawing} {...names} />
      ) : (
        <SpanRows spans={drawing} {...names} />
      )}
    </div>
  );
}
