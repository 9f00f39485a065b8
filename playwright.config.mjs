import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { canRun } from "./tests/support/requirements.js";
import { chromiumFlags } from "./tests/support/v8-flags.js";

// The headless shell comes first, because it needs far less CPU.
const browserNames = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = browserNames.flatMap((name) => folders.map((folder) => join(folder, name)));
const executablePath = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);

const inBrowser = {
  testDir: "tests/app",
  use: { launchOptions: { executablePath, args: chromiumFlags }, locale: "en-US", timezoneId: "Asia/Shanghai" },
};
const withOwnProduct = [
  "demo*.spec.js",
  "first-run.spec.js",
  "proxy.spec.js",
  "single-sign-on.spec.js",
  "time-zone.spec.js",
];
const browserProjects = [
  // The longest files go first, so that none is left to run alone at the end.
  { ...inBrowser, name: "alone", testMatch: withOwnProduct },
  // Each worker starts and warms up a product of its own.
  { ...inBrowser, name: "browser", testIgnore: withOwnProduct, workers: 2 },
];

export default defineConfig({
  testMatch: "*.spec.js",
  globalSetup: "./tests/support/playwright-setup.js",
  reporter: "list",
  // Two keep two cores busy. The third has the tests that mostly wait, for leases and restarts.
  workers: 3,
  forbidOnly: true,
  // These only end a hang. No test measures time.
  timeout: 300_000,
  expect: { timeout: 15_000 },
  use: { actionTimeout: 15_000 },
  projects: [
    { name: "running", testDir: "tests/server/boot", workers: 1 },
    ...(canRun("Chromium (on PATH, or at CHROMIUM_PATH)", executablePath) ? browserProjects : []),
  ],
});
