import { appendFileSync, readFileSync } from "node:fs";

import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

import { manual } from "./manual.ts";

const LICENCES = "licenses.txt";
const OLDEST_BROWSERS = ["chrome111", "firefox121", "safari16.4"];

/** Vite collects the licences of scripts, but not that of a font in a style sheet. */
const fontLicence: Plugin = {
  name: "font-licence",
  writeBundle({ dir = "." }) {
    const licence = readFileSync("node_modules/@fontsource-variable/inter/LICENSE", "utf8");
    appendFileSync(`${dir}/${LICENCES}`, `\n## Inter (OFL-1.1)\n\n${licence}`);
  },
};

/** Keeps the whole site for use offline. An update waits until the old one's tabs are closed. */
const offline = VitePWA({
  manifest: false,
  injectRegister: "script-defer",
  workbox: {
    globPatterns: ["**/*"],
    maximumFileSizeToCacheInBytes: 10_000_000,
    ignoreURLParametersMatching: [/./],
    navigateFallback: null,
    clientsClaim: true,
  },
});

export default defineConfig({
  // Relative addresses, so that the built folder works under any path.
  base: "./",
  // The size has a test of its own.
  build: { target: OLDEST_BROWSERS, chunkSizeWarningLimit: 1000, license: { fileName: LICENCES } },
  plugins: [manual, fontLicence, offline],
  server: { fs: { allow: [".", "../examples"] } },
  worker: { format: "es" },
});
