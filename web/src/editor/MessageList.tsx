import type { Message, Place } from "../../wasm/oddsmith_web";
import { controlFor, isOption } from "../controls";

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

/** Messages quote code between backticks. A line that needs an option which the page lacks is left out. */
function withCode(text: string) {
  const lines = text.split(/(?=;\n)/).map((line) => line.split(/`([^`]+)`/));
  const isLacking = (part: string, index: number) =>
    index % 2 === 1 && isOption(part) && !controlFor(part);
  return lines
    .filter((parts, index) => index === 0 || !parts.some(isLacking))
    .map((parts) =>
      parts.map((part, index) => (index % 2 === 0 ? part : <Code key={index} code={part} />)),
    );
}

function Code({ code }: { code: string }) {
  const control = controlFor(code);
  return control ? <b>{control.name}</b> : <code>{code}</code>;
}
