import { EXAMPLES } from "./examples";
import { writeLink } from "./link";
import { plainProgram, type Program } from "./program";

/** An example opens as a link does, in the view that was showing. */
export function ExampleMenu({ program: { text, view, transpose } }: { program: Program }) {
  async function open(index: number) {
    const example = EXAMPLES[index];
    if (example)
      location.hash = await writeLink({ ...plainProgram(example.text), view, transpose });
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
