// Which sheet is open, and where changes to it are kept.

import { useCallback, useEffect, useState } from "preact/hooks";

import { rewriteFragment, type Route } from "../route";
import { loadDraft, saveDraft } from "./draft";
import { isStock } from "./examples";
import { readLink, writeLink } from "./link";
import { plainSheet, type Sheet } from "./sheet";

/** Browsers limit how often the address may change. This is in milliseconds. */
const ADDRESS_DELAY = 400;
const UNSAVED = "This browser won’t store your draft. Use Share to keep it in a link.";

export interface Desk {
  sheet: Sheet;
  /** The draft is kept in storage. The others are kept in the address, and leave it alone. */
  source: "draft" | "link" | "example";
  /** Changes whenever the sheet is swapped for another. */
  edition: symbol;
  complaint?: string;
}

export function useDesk(route: Route) {
  const [desk, setDesk] = useState(() => (route.link ? undefined : opened(loadDraft(), "draft")));

  useEffect(() => {
    if (route.link === undefined) return;
    void readLink(route.link).then((found) => {
      const isSheet = typeof found !== "string";
      setDesk(
        isSheet ? opened(found, "link") : { ...opened(loadDraft(), "draft"), complaint: found },
      );
    });
  }, [route]);

  useEffect(() => {
    if (!desk || desk.source === "draft" || route.tab !== "odds") return;
    const rewrite = () => void writeLink(desk.sheet).then(rewriteFragment);
    const timer = setTimeout(rewrite, ADDRESS_DELAY);
    return () => clearTimeout(timer);
  }, [desk, route]);

  const change = useCallback((part: Partial<Sheet>) => {
    setDesk((desk) => desk && kept({ ...desk, sheet: { ...desk.sheet, ...part } }));
  }, []);

  function openAsDraft(sheet: Sheet) {
    rewriteFragment("odds");
    setDesk(kept(opened(sheet, "draft")));
  }

  function openExample(program: string) {
    if (isStock(loadDraft().program)) openAsDraft(plainSheet(program));
    else setDesk(opened(plainSheet(program), "example"));
  }

  return { desk, change, openAsDraft, openExample };
}

function opened(sheet: Sheet, source: Desk["source"]): Desk {
  return { sheet, source, edition: Symbol() };
}

function kept(desk: Desk): Desk {
  if (desk.source !== "draft") return desk;
  return { ...desk, complaint: saveDraft(desk.sheet) ? undefined : UNSAVED };
}
