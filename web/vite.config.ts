import { appendFileSync, readFileSync } from "node:fs";

import { defineConfig, type Plugin } from "vite";

const LICENCES = "licenses.txt";

/** Vite collects the licences of scripts, but not that of a font in a style sheet. */
const fontLicence: Plugin = {
  name: "font-licence",
  writeBundle({ dir = "." }) {
    const licence = readFileSync("node_modules/@fontsource-variable/inter/LICENSE", "utf8");
    appendFileSync(`${dir}/${LICENCES}`, `\n## Inter (OFL-1.1)\n\n${licence}`);
  },
};

export default defineConfig({
  // Relative addresses, so that the built folder works under any path.
  base: "./",
  build: { license: { fileName: LICENCES }, chunkSizeWarningLimit: 1000 },
  plugins: [fontLicence],
  server: { fs: { allow: [".", "../examples"] } },
  worker: { format: "es" },
});
