import type { Roll } from "../../wasm/oddsmith_web";
import { counted, grouped } from "../counts";

/** Outputs that were rolled for real, with their dice. There were `finished` of them in all. */
export function Rolls({ rolls, finished }: { rolls: Roll[]; finished: number }) {
  return (
    <>
      <ol class="rolls" aria-label="Rolls">
        {rolls.map(({ label, result, handfuls, unlisted }, index) => (
          <li key={index}>
            <p>
              <span>{label}</span> <strong>{result}</strong>
            </p>
            {handfuls.map(({ die, faces }, index) => (
              <div key={index} class="handful">
                <code>{die}</code>
                {faces.map(({ shown, counts, remark }, index) => (
                  <span key={index} class="throw">
                    {counts ? <b>{shown}</b> : <s>{shown}</s>}
                    {remark && <small>{remark}</small>}
                  </span>
                ))}
              </div>
            ))}
            {unlisted > 0 && <p class="note">and {grouped(unlisted)} more</p>}
          </li>
        ))}
      </ol>
      {rolls.length < finished && (
        <p class="more">
          The first {grouped(rolls.length)} of {counted(finished, "roll")}.
        </p>
      )}
    </>
  );
}
