import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** Failing these, Playwright uses its own. */
export const chromium =
  process.env.CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
export const firefox = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");

function onPath(...names: string[]): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}
