import { appendFileSync, readFileSync } from "node:fs";

import { defineConfig, type Plugin } from "vite";

const LICENCES = "licenses.txt";

/** Vite collects the licences of scripts, but not those of what only a style sheet names. */
const fontLicences: Plugin = {
  name: "font-licences",
  writeBundle({ dir = "." }) {
    for (const font of ["inter", "jetbrains-mono"]) {
      const licence = readFileSync(`node_modules/@fontsource-variable/${font}/LICENSE`, "utf8");
      appendFileSync(`${dir}/${LICENCES}`, `\n## ${font} (OFL-1.1)\n\n${licence}`);
    }
  },
};

export default defineConfig({
  // Relative addresses, so that the built folder works under any path.
  base: "./",
  build: { license: { fileName: LICENCES }, chunkSizeWarningLimit: 1000 },
  plugins: [fontLicences],
  server: { fs: { allow: [".", "../examples"] } },
  worker: { format: "es" },
});
