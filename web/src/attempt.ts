/** What `act` gives, unless it throws, as storage does where it is full, barred or damaged. */
export function attempt<Result>(act: () => Result): Result | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
