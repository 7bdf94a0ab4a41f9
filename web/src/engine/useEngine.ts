import { useState } from "preact/hooks";

import { type Activity, Engine } from "./Engine";

/** An engine of the component's own, and the long work that it is doing, if any. */
export function useEngine(): [Engine, Activity | undefined] {
  const [activity, setActivity] = useState<Activity>();
  const [engine] = useState(() => new Engine(setActivity));
  return [engine, activity];
}
