import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/fresh-cache.ts",
    maxWorkers: availableParallelism(),
    maxConcurrency: availableParallelism(),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
