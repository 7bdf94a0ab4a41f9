import type { Message, Place } from "../../wasm/oddsmith_web";

const NAMES = { error: "Error", warning: "Warning", info: "Note" };

interface Props {
  messages: Message[];
  onReveal: (place: Place) => void;
}

export function MessageList({ messages, onReveal }: Props) {
  if (messages.length === 0) return null;
  return (
    <ul class="messages" aria-label="Messages">
      {messages.map(({ severity, text, help, place }, index) => (
        <li key={index} class={severity}>
          {place ? (
            <button class="link" onClick={() => onReveal(place)}>
              {NAMES[severity]} on line {place.line}
            </button>
          ) : (
            <strong>{NAMES[severity]}</strong>
          )}
          <p>{text}</p>
          {help && <p class="help">{help}</p>}
        </li>
      ))}
    </ul>
  );
}
