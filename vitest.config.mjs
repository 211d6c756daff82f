import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{engine,server,components,bench}/**/*.test.{ts,tsx}"],
    globalSetup: "scripts/build-node.mjs",
    testTimeout: 60_000,
    hookTimeout: 60_000,
    maxWorkers: 2,
  },
});
