import type { Passage } from "../../wasm/oddsmith_web";

/** Words from a game. */
export function Prose({ passages }: { passages: Passage[] }) {
  return (
    <div class="prose">
      {passages.map(({ kind, text }, index) => (
        <p key={index} class={kind}>
          {text}
        </p>
      ))}
    </div>
  );
}
