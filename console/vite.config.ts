import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react()],
  // A proxy may show the server under any path.
  base: "./",
  build: {
    outDir: "target/classes/META-INF/resources",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1_400,
    license: { fileName: "licences.md" },
  },
  // `npm run dev` works on a server that `./dev run` has started.
  server: { proxy: { "/api": { target: "http://127.0.0.1:8080", changeOrigin: false } } },
  test: {
    include: ["tests/unit/*.test.ts"],
    testTimeout: 60_000,
    // Node 20 has JSON.rawJSON only behind this flag.
    execArgv: "rawJSON" in JSON ? [] : ["--harmony-json-parse-with-source"],
  },
});
