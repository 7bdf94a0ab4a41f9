import type { Notation } from "../../wasm/oddsmith_web";
import { isRandom, NOTATIONS, type Program } from "../programs/program";
import { MenuField, TextField } from "../widgets/Field";

interface Props {
  program: Program;
  /** Whether it has choices. */
  chooses: boolean;
  onChange: (part: Partial<Program>) => void;
  onType: (part: Partial<Program>) => void;
}

/** The command line's options that are needed less often. */
export function Options({ program, chooses, onChange, onType }: Props) {
  const field = (
    key: "set" | "title" | "xLabel" | "digits" | "range" | "by" | "label" | "seed",
  ) => ({
    value: program[key],
    onChange: (value: string) => onType({ [key]: value }),
  });
  return (
    <details class="options">
      <summary>Options</summary>
      <div class="pair">
        <MenuField
          label="Notation"
          value={program.notation}
          options={Object.entries(NOTATIONS)}
          onChange={(notation) => onChange({ notation: notation as Notation })}
        />
        {program.notation === "oddsmith" && (
          <TextField label="Set or sweep" placeholder="AC=10..22; N=3" {...field("set")} />
        )}
        <TextField label="Title" {...field("title")} />
        <TextField label="Axis label" {...field("xLabel")} />
        <TextField label="Decimal places" placeholder="as needed" {...field("digits")} />
        <TextField label="Range" placeholder="such as 8..13" {...field("range")} />
        {program.view === "play" && (
          <TextField label="Output to play" placeholder="the first" {...field("label")} />
        )}
        {program.view !== "play" && (chooses || program.by) && (
          <TextField label="Cards by" placeholder="such as ME, UP" {...field("by")} />
        )}
        {isRandom(program) && <TextField label="Seed" {...field("seed")} />}
      </div>
    </details>
  );
}
