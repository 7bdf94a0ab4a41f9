import { useId } from "preact/hooks";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function TextField({ label, onChange, ...input }: Props & { placeholder?: string }) {
  return (
    <label class="field">
      {label}
      <input
        type="text"
        autocomplete="off"
        {...input}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
    </label>
  );
}

interface MenuProps extends Props {
  options: [value: string, label: string][];
  /** What the chosen option means. */
  description?: string;
}

export function MenuField({ label, value, options, description, onChange }: MenuProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        aria-describedby={description && `${id}-description`}
        onChange={(event) => onChange(event.currentTarget.value)}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      {description && <small id={`${id}-description`}>{description}</small>}
    </div>
  );
}
