import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that the built folder works under any path.
  base: "./",
  build: { license: { fileName: "licenses.txt" }, chunkSizeWarningLimit: 1000 },
  server: { fs: { allow: [".", "../examples"] } },
  worker: { format: "es" },
});
