// What the editor asks of Rust. It runs on the page's own thread, as a worker may be busy for hours.

import { useEffect, useMemo, useState } from "preact/hooks";

import init, * as rust from "../../wasm/oddsmith_web";
import { loadModule } from "../engine/module";

/** Reading a longer program at every key would hold up the typing. */
const LONGEST = 100_000;

let isLoaded = false;

/** Loads the language once it `isAvailable`, and says whether that is done. */
export function useLanguage(isAvailable: boolean): boolean {
  const [isReady, setReady] = useState(isLoaded);
  useEffect(() => {
    if (!isAvailable) return;
    void init({ module_or_path: loadModule() }).then(() => setReady((isLoaded = true)));
  }, [isAvailable]);
  return isReady;
}

/** What sort of choices a program has. There is no telling until it `hasLanguage`. */
export function useNature(
  { text }: { text: string },
  hasLanguage: boolean,
): rust.Nature | undefined {
  return useMemo(
    () => (hasLanguage && text.length <= LONGEST ? rust.nature(text) : undefined),
    [text, hasLanguage],
  );
}

export function vocabulary(text: string): rust.Vocabulary | undefined {
  return isLoaded ? rust.vocabulary(text) : undefined;
}

/** There is no telling while the program has a mistake. */
export function sliders(text: string): rust.Slider[] | undefined {
  return text.trim() && text.length <= LONGEST ? (rust.sliders(text) ?? undefined) : [];
}
