import { useId } from "preact/hooks";

interface Props<Value extends string> {
  legend: string;
  /** The label of each value. */
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** Radio buttons, drawn as one row of segments. */
export function Choice<Value extends string>({ legend, options, value, onChange }: Props<Value>) {
  const name = useId();
  return (
    <fieldset class="choice">
      <legend class="unseen">{legend}</legend>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input
            type="radio"
            name={name}
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {options[option]}
        </label>
      ))}
    </fieldset>
  );
}
