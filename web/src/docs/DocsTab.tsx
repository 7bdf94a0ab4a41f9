import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import { type Route, scrollFor } from "../route";
import { PAGES } from "./pages";

const UNAVAILABLE = "The docs couldn’t be loaded. Check your connection, and reload.";

/** The address is `docs/PAGE`, or `docs/PAGE/PLACE`, which is the id of a heading or an example. */
export function DocsTab({ route }: { route: Route }) {
  const [, named = ""] = route.fragment.split("/");
  const page = Object.hasOwn(PAGES, named) ? named : "tutorial";
  const [manual, setManual] = useState<Record<string, string> | null>();

  useEffect(() => {
    import("virtual:manual").then(
      (module) => setManual(module.default),
      () => setManual(null),
    );
  }, []);

  useLayoutEffect(() => scrollFor(route), [route, manual]);

  return (
    <div class="docs">
      <nav aria-label="Pages">
        {Object.entries(PAGES).map(([name, title]) => (
          <a key={name} href={`#docs/${name}`} aria-current={name === page ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {manual ? (
        <article
          class="card"
          // eslint-disable-next-line no-restricted-syntax -- Made at build time, from our own docs.
          dangerouslySetInnerHTML={{ __html: manual[page] ?? "" }}
        />
      ) : (
        <p role="status">{manual === null ? UNAVAILABLE : "Loading…"}</p>
      )}
    </div>
  );
}
