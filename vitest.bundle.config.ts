// The API's tests, on what a bundler makes of the built package.
import { join } from "node:path";
import { buildSync } from "esbuild";
import { defineConfig } from "vitest/config";
import config from "./vitest.config.js";

const outfile = join(import.meta.dirname, "build/bundled-api.mjs");

export default defineConfig({
  plugins: [
    {
      name: "bundle the API",
      configureServer() {
        buildSync({ entryPoints: ["dalgona"], outfile, bundle: true, minify: true, platform: "node", format: "esm" });
      },
    },
  ],
  resolve: { alias: [{ find: /^.*\/src\/api\/node\/index\.js$/, replacement: outfile }] },
  test: { ...config.test, include: ["test/api/*.test.ts"] },
});
