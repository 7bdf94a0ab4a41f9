import { EXAMPLES } from "./examples";
import { writeLink } from "./link";
import { changed, plainProgram } from "./program";

/** An example opens as a link does, with nothing of the program before it. Its title may say to play it. */
export function ExampleMenu({ text }: { text: string }) {
  async function open(index: number) {
    const example = EXAMPLES[index];
    if (!example) return;
    const view = example.title.startsWith("Play ") ? "play" : "normal";
    location.hash = await writeLink(changed(plainProgram(example.text), { view }));
  }

  return (
    <select
      aria-label="Examples"
      value={EXAMPLES.findIndex((example) => example.text === text)}
      onChange={(event) => void open(Number(event.currentTarget.value))}
    >
      <option value={-1} disabled>
        Examples…
      </option>
      {EXAMPLES.map(({ title }, index) => (
        <option key={index} value={index}>
          {title}
        </option>
      ))}
    </select>
  );
}
