import { useState } from "preact/hooks";

import type { Asked } from "../../wasm/oddsmith_web";
import type { Play } from "./usePlay";

/** The ways to make a choice: by its options, by the members of a part, or by typing. */
export function Answers({ asked, play }: { asked: Asked; play: Play }) {
  const { options, members } = asked;
  const [line, setLine] = useState("");
  const [picking, setPicking] = useState({ asked, picked: [] as number[] });
  const picked = picking.asked === asked ? picking.picked : [];
  const part = picked.map((index) => members[index]).join(", ");
  const toggle = (index: number) =>
    setPicking({
      asked,
      picked: picked.includes(index) ? picked.filter((it) => it !== index) : [...picked, index],
    });

  async function enter(event: Event) {
    event.preventDefault();
    if (await play.type(line)) setLine((now) => (now === line ? "" : now));
  }

  return (
    <>
      <div class="offer" role="group" aria-label="Options">
        {options.map((option, index) => (
          <button key={index} data-repeats onClick={() => play.take(index)}>
            {option}
          </button>
        ))}
        {members.map((member, index) => (
          <button
            key={index}
            data-repeats
            aria-pressed={picked.includes(index)}
            onClick={() => toggle(index)}
          >
            {member}
          </button>
        ))}
        {members.length > 0 && (
          <button class="primary" data-repeats onClick={() => void play.type(`{${part}}`)}>
            Take {picked.length > 0 ? "these" : "none"}
          </button>
        )}
      </div>
      <form class="pick" onSubmit={(event) => void enter(event)}>
        <input
          type="text"
          aria-label="Answer"
          placeholder="or type an answer"
          autocomplete="off"
          autocapitalize="off"
          value={line}
          onInput={(event) => setLine(event.currentTarget.value)}
        />
        <button>Enter</button>
      </form>
    </>
  );
}
