// The address's fragment names a tab, a page of the docs or a program. No server ever sees it.

import { useLayoutEffect, useState } from "preact/hooks";

import { attempt } from "./attempt";
import { randomSeed } from "./seed";

export const TABS = ["odds", "guess", "numberand", "yahtzee", "docs"] as const;
export type Tab = (typeof TABS)[number];

/** One arrival at an address. A second visit to the same address is a new object. */
export interface Route {
  fragment: string;
  /** The key in sessionStorage of how far its entry in the history is scrolled. */
  bookmark: string;
  /** How far that was on arrival, if the reader has been here before. */
  scroll: number | undefined;
}

interface Routes {
  tab: Tab;
  /** The last arrival at each tab that has been opened. */
  latest: Partial<Record<Tab, Route>>;
}

export function useRoutes(): Routes {
  const [routes, setRoutes] = useState(() => arrive());
  useLayoutEffect(() => {
    // The browser would scroll before the page is there.
    history.scrollRestoration = "manual";
    const listening = new AbortController();
    let shown = location.hash;
    const follow = () => {
      shown = location.hash;
      setRoutes(arrive);
    };
    // The address changes a moment before the page does.
    const mark = () =>
      shown === location.hash && attempt(() => sessionStorage.setItem(bookmark(), String(scrollY)));
    addEventListener("hashchange", follow, listening);
    // A link may be followed before the last scroll has been told of.
    for (const type of ["scroll", "click"]) addEventListener(type, mark, listening);
    return () => listening.abort();
  }, []);
  return routes;
}

/** Goes to an address in place of this one, so that Back skips what was here. */
export function redirect(fragment: string): void {
  history.replaceState(history.state, "", `#${fragment}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Scrolls to where the reader was, or else to the place that the fragment names, or to the top. */
export function scrollFor({ fragment, scroll }: Route): void {
  const place = scroll === undefined && document.getElementById(fragment);
  if (place) place.scrollIntoView();
  else scrollTo(0, scroll ?? 0);
}

function arrive(before?: Routes): Routes {
  const fragment = location.hash.slice(1) || "odds";
  const tab = TABS.find((name) => name === fragment.split("/")[0]) ?? "odds";
  // A tab's link leads back to where it was left.
  const left = tab === before?.tab ? undefined : before?.latest[tab];
  const key = bookmark(left?.fragment === fragment ? left.bookmark : undefined);
  const scroll = attempt(() => JSON.parse(sessionStorage.getItem(key) ?? "") as number);
  return { tab, latest: { ...before?.latest, [tab]: { fragment, bookmark: key, scroll } } };
}

/** That of this entry in the history, which is given `fresh` if it has none. */
function bookmark(fresh = `oddsmith.scroll.${randomSeed()}`): string {
  if (typeof history.state !== "string") history.replaceState(fresh, "");
  return String(history.state);
}
