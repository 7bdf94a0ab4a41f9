/** 1234567 as "1,234,567", as the games' own sentences have it. */
export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

/** "1 roll" or "2 rolls". */
export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A date and a time of day, as the user's own language has them. */
export function moment(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}
