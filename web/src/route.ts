// The address's fragment names a tab, a page of the docs or a program. No server ever sees it.

import { useLayoutEffect, useState } from "preact/hooks";

export const TABS = ["odds", "guess", "numberand", "yahtzee", "docs"] as const;
export type Tab = (typeof TABS)[number];

/** One arrival at an address. A second visit to the same address is a new object. */
export interface Route {
  fragment: string;
}

interface Routes {
  tab: Tab;
  /** The last arrival at each tab that has been opened. */
  latest: Partial<Record<Tab, Route>>;
}

export function useRoutes(): Routes {
  const [routes, setRoutes] = useState(() => arrive({}));
  useLayoutEffect(() => {
    const follow = () => setRoutes(({ latest }) => arrive(latest));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return routes;
}

/** Goes to an address in place of this one, so that Back skips what was here. */
export function redirect(fragment: string): void {
  history.replaceState(null, "", `#${fragment}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function arrive(latest: Routes["latest"]): Routes {
  const fragment = location.hash.slice(1) || "odds";
  const tab = TABS.find((name) => name === fragment.split("/")[0]) ?? "odds";
  return { tab, latest: { ...latest, [tab]: { fragment } } };
}
