import { defineConfig } from "@playwright/test";

import { chromium } from "./tests/browsers.ts";

const PORT = 4180;
// Not the root, as the site must work under any path.
const BASE = "/some/where/";
const SITE = `http://localhost:${PORT}${BASE}`;

export default defineConfig({
  forbidOnly: true,
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 2,
  projects: [
    { name: "tests", testDir: "tests" },
    { name: "bench", testDir: "bench", timeout: 0, workers: 1 },
  ],
  use: { baseURL: SITE, serviceWorkers: "block", launchOptions: { executablePath: chromium } },
  webServer: {
    // Vite allows one preview a project, and `npm start` may be serving on its own port.
    command: `vite preview --bypass-lock --strictPort --port ${PORT} --base ${BASE}`,
    url: SITE,
  },
});
