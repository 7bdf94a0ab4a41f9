import { EXAMPLES } from "./examples";
import { writeLink } from "./link";
import { plainProgram } from "./program";

/** An example opens as a link does, with nothing of the program before it. */
export function ExampleMenu({ text }: { text: string }) {
  async function open(index: number) {
    const example = EXAMPLES[index];
    if (example) location.hash = await writeLink(plainProgram(example.text));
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
