import { EXAMPLES } from "./examples";

interface Props {
  program: string;
  onChoose: (program: string) => void;
}

export function ExampleMenu({ program, onChoose }: Props) {
  return (
    <select
      aria-label="Examples"
      value={EXAMPLES.findIndex((example) => example.program === program)}
      onChange={(event) => {
        const example = EXAMPLES[Number(event.currentTarget.value)];
        if (example) onChoose(example.program);
      }}
    >
      <option value={-1} disabled>
        Open an example…
      </option>
      {EXAMPLES.map(({ title }, index) => (
        <option key={index} value={index}>
          {title}
        </option>
      ))}
    </select>
  );
}
