import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";
import { canRun } from "./tests/support/requirements.js";

// The headless shell comes first, because it needs far less CPU.
const browserNames = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
const folders = (process.env.PATH ?? "").split(delimiter);
const onPath = browserNames.flatMap((name) => folders.map((folder) => join(folder, name)));
const executablePath = process.env.CHROMIUM_PATH ?? onPath.find(existsSync);

const browser = {
  name: "browser",
  testDir: "tests/app",
  use: { launchOptions: { executablePath }, locale: "en-US", timezoneId: "Asia/Shanghai" },
};

export default defineConfig({
  testMatch: "*.spec.js",
  globalSetup: "./tests/support/playwright-setup.js",
  reporter: "list",
  workers: 2,
  forbidOnly: true,
  // These only end a hang. No test measures time.
  timeout: 180_000,
  expect: { timeout: 15_000 },
  use: { actionTimeout: 15_000 },
  projects: [
    { name: "running", testDir: "tests/server/boot" },
    ...(canRun("Chromium (on PATH, or at CHROMIUM_PATH)", executablePath) ? [browser] : []),
  ],
});
