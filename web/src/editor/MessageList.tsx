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
      {messages.map(({ severity, text, help, place, parameter }, index) => (
        <li key={index} class={severity}>
          {place ? (
            <button class="link" onClick={() => onReveal(place)}>
              {NAMES[severity]} on line {place.line}
            </button>
          ) : (
            <strong>
              {NAMES[severity]}
              {parameter && " in what is set or swept"}
            </strong>
          )}
          <p>{withCode(text)}</p>
          {help && <p class="help">{withCode(help)}</p>}
        </li>
      ))}
    </ul>
  );
}

/** Messages quote the program between backticks. */
function withCode(text: string) {
  const parts = text.split(/`([^`]+)`/);
  return parts.map((part, index) => (index % 2 === 0 ? part : <code key={index}>{part}</code>));
}
