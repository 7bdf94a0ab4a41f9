/** How many colours the theme has. Later outputs take them again, dashed. */
export const COLOURS = 7;

export function colour(output: number): string {
  return `var(--series-${output % COLOURS})`;
}
