import type { ComponentType } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { DocsTab } from "./docs/DocsTab";
import { GuessTab } from "./games/GuessTab";
import { NumbeRandTab } from "./games/NumbeRandTab";
import { YahtzeeTab } from "./games/YahtzeeTab";
import { OddsTab } from "./odds/OddsTab";
import { type Route, scrollFor, type Tab, TABS, useRoutes } from "./route";

const PAGES: Record<Tab, { title: string; Page: ComponentType<{ route: Route }> }> = {
  odds: { title: "Odds", Page: OddsTab },
  guess: { title: "Guess", Page: GuessTab },
  numberand: { title: "NumbeRand", Page: NumbeRandTab },
  yahtzee: { title: "Yahtzee", Page: YahtzeeTab },
  docs: { title: "Docs", Page: DocsTab },
};

export function App() {
  const { tab: current, latest } = useRoutes();
  const shownRef = useRef<Tab>(undefined);

  useLayoutEffect(() => {
    if (current === shownRef.current || !latest[current]) return;
    shownRef.current = current;
    document.title = `${PAGES[current].title} · oddsmith`;
    scrollFor(latest[current]);
  }, [current, latest]);

  return (
    <>
      <header class="masthead">
        <p class="brand">
          <img src="logo.svg" alt="" width="28" height="28" />
          oddsmith
        </p>
        <nav aria-label="Tabs">
          {TABS.map((tab) => (
            <a
              key={tab}
              href={`#${latest[tab]?.fragment ?? tab}`}
              aria-current={tab === current ? "page" : undefined}
            >
              {PAGES[tab].title}
            </a>
          ))}
        </nav>
      </header>
      <main tabIndex={-1}>
        {/* A tab stays alive once opened, so that its work goes on during a look at another. */}
        {TABS.map((tab) => {
          const [{ title, Page }, route] = [PAGES[tab], latest[tab]];
          return (
            route && (
              <div key={tab} class="tab" hidden={tab !== current}>
                <h1 class="unseen">{title}</h1>
                <Page route={route} />
              </div>
            )
          );
        })}
      </main>
      <footer>
        Everything runs in your browser. Nothing that you type leaves it.{" "}
        <a href="licenses.txt">Licences</a>
      </footer>
    </>
  );
}
