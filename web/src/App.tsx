import type { ComponentType } from "preact";
import { useEffect, useState } from "preact/hooks";

import { GuessTab } from "./games/GuessTab";
import { NumbeRandTab } from "./games/NumbeRandTab";
import { YahtzeeTab } from "./games/YahtzeeTab";
import { OddsTab } from "./odds/OddsTab";
import { type Route, type Tab, TABS, useRoute } from "./route";

const PAGES: Record<Tab, { title: string; Page: ComponentType<{ route: Route }> }> = {
  odds: { title: "Odds", Page: OddsTab },
  guess: { title: "Guess", Page: GuessTab },
  numberand: { title: "NumbeRand", Page: NumbeRandTab },
  yahtzee: { title: "Yahtzee", Page: YahtzeeTab },
};

export function App() {
  const route = useRoute();
  // A tab stays alive once opened, so that a game survives a look at the odds.
  const [opened, setOpened] = useState([route.tab]);
  if (!opened.includes(route.tab)) setOpened([...opened, route.tab]);

  useEffect(() => {
    document.title = `${PAGES[route.tab].title} · oddsmith`;
  }, [route.tab]);

  return (
    <>
      <header class="masthead">
        <p class="brand">
          <img src="logo.svg" alt="" width="28" height="28" />
          oddsmith
        </p>
        <nav aria-label="Tabs">
          {TABS.map((tab) => (
            <a key={tab} href={`#${tab}`} aria-current={tab === route.tab ? "page" : undefined}>
              {PAGES[tab].title}
            </a>
          ))}
        </nav>
      </header>
      <main>
        {opened.map((tab) => {
          const { title, Page } = PAGES[tab];
          return (
            <div key={tab} class="tab" hidden={tab !== route.tab}>
              <h1 class="unseen">{title}</h1>
              <Page route={route} />
            </div>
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
