// The address's fragment names a tab or holds a shared program. No server ever sees it.

import { useLayoutEffect, useState } from "preact/hooks";

export const TABS = ["odds", "guess", "numberand", "yahtzee"] as const;
export type Tab = (typeof TABS)[number];

/** One arrival at an address. A second visit to the same address is a new object. */
export interface Route {
  tab: Tab;
  /** The fragment, if it should be read as a share link. */
  link?: string;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}

/** Changes the address without arriving anywhere. */
export function rewriteFragment(fragment: string): void {
  history.replaceState(null, "", `#${fragment}`);
}

function currentRoute(): Route {
  const fragment = location.hash.slice(1) || "odds";
  const tab = TABS.find((name) => name === fragment);
  return tab ? { tab } : { tab: "odds", link: fragment };
}
