import { defineConfig } from "vitest/config";
import { workerFlags } from "./tests/support/v8-flags.js";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    include: ["tests/**/*.test.js"],
    globalSetup: "tests/support/global-setup.js",
    // Files that share a worker share its embedded database, which takes seconds and 800 MB to make.
    isolate: false,
    maxWorkers: 2,
    execArgv: workerFlags,
    // These only end a hang. No test measures time.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
