import type { Settings } from "../programs/program";

const WATCH = ";";

interface Props {
  settings: Settings;
  /** The game's. */
  seats: string[];
  onChange: (part: Partial<Settings>) => void;
}

/** Whose choices to make. */
export function Seat({ settings, seats, onChange }: Props) {
  const [first = "first", ...others] = seats;
  const chosen = settings.watch ? WATCH : settings.seats;
  const options = new Map([
    ["", others.length > 0 ? `Play as ${first}` : "Play"],
    ...others.map((name) => [name, `Play as ${name}`] as const),
  ]);
  if (others.length > 0) options.set(seats.join(";"), "Play every seat");
  options.set(WATCH, "Watch");
  if (!options.has(chosen)) options.set(chosen, `Play as ${chosen.replaceAll(";", " and ")}`);

  const sit = (value: string) =>
    onChange(value === WATCH ? { watch: true } : { watch: false, seats: value });
  return (
    <select aria-label="Seat" value={chosen} onChange={(event) => sit(event.currentTarget.value)}>
      {[...options].map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
