// The tests that are too slow for `npm test`.
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.e2e.ts"],
    globalSetup: "test/support/fresh-cache.ts",
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
