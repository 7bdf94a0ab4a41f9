import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

const PORT = 4180;
// Not the root, as the site must work under any path.
const BASE = "/some/where/";
const SITE = `http://localhost:${PORT}${BASE}`;

export default defineConfig({
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 1,
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench", timeout: 0 },
  ],
  use: { baseURL: SITE, launchOptions: { executablePath: findChromium() } },
  webServer: { command: `vite preview --strictPort --port ${PORT} --base ${BASE}`, url: SITE },
});

/** The browser named by CHROMIUM, or one on the PATH. Failing both, Playwright uses its own. */
function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.CHROMIUM ?? candidates.find(existsSync);
}
