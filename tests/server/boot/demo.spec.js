import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "@playwright/test";
import { dataFolder } from "../../support/app.js";

test("SIGTERM to `npm run demo` stops the server", async () => {
  const env = { PATH: process.env.PATH, PORT: "0", COUNTERSIGN_DATA_DIR: dataFolder() };
  // In a group of its own, so that nothing outlives the test.
  const npm = spawn("npm", ["run", "demo"], { env: { ...env, npm_config_update_notifier: "false" }, detached: true });
  const exited = once(npm, "exit");
  const closed = once(npm, "close");
  let output = "";
  npm.stdout.on("data", (chunk) => (output += chunk));
  try {
    await expect.poll(() => output, { timeout: 60_000 }).toContain("is running at");
    npm.kill("SIGTERM");
    expect(await exited).toEqual([0, null]);
    await closed;
  } finally {
    if (!npm.stdout.closed) process.kill(-npm.pid, "SIGKILL");
  }
});
