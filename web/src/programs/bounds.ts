// How many earlier versions are kept, and which go first.

export interface Bound {
  room: number;
  /** How much of it a version takes, given its key and its value in storage. */
  sizeOf: (key: string, value: string) => number;
}

export const OF_ONE_PROGRAM: Bound = { room: 100, sizeOf: () => 1 };
/** It holds the longest program, and leaves most of the browser's storage to the current ones. */
export const IN_ALL: Bound = { room: 1_500_000, sizeOf: (key, value) => key.length + value.length };

/** The share of the room that goes to the latest, however little they differ. */
const RECENT = 0.2;

interface Weighed {
  size: number;
  /** How many of its characters the version after it lacks. */
  loss: number;
}

/**
 * Those of the `versions`, latest first, that there is no room for. What loses least for its size
 * goes first, so that an hour of typing can't push out the program that it began by replacing.
 */
export function surplus<Version extends Weighed>(versions: Version[], room: number): Version[] {
  let taken = 0;
  const older = versions.filter(({ size }) => (taken += size) > RECENT * room).reverse();
  older.sort((one, other) => one.loss / one.size - other.loss / other.size);
  return older.filter(({ size }) => (taken -= size) + size > room);
}
