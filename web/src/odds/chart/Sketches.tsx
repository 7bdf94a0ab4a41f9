import type { Sketch } from "../../../wasm/oddsmith_web";

/** Pictures that come ready drawn. One that is wider than the page scrolls. */
export function Sketches({ sketches }: { sketches: Sketch[] }) {
  return (
    <>
      {sketches.map(({ title, svg, note }, index) => (
        <div key={index} class="sketch" role="group" aria-label={title} tabIndex={0}>
          <img
            src={`data:image/svg+xml,${encodeURIComponent(svg)}`}
            alt={`${title}, as a chart. The figures follow in a table.`}
          />
          {note && <p class="note">{note}</p>}
        </div>
      ))}
    </>
  );
}
