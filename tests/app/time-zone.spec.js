import { expect, test } from "@playwright/test";
import { dataFolder, serverUrl, startApp } from "../support/app.js";
import { catchEvent, straight, timeDate } from "../support/models.js";
import { password } from "../support/passwords.js";
import { createDatabase } from "../support/postgres.js";
import { compileScriptsOnce } from "./compiled-once.js";
import { button, opening } from "./fixtures.js";

test.skip(!serverUrl, "It needs a PostgreSQL server.");
test.use({ timezoneId: "America/Los_Angeles" });

const zoneOf = async (node) => (await node.ok("GET", "/calendar")).timeZone;

test("set-up offers the browser's zone to a server in UTC, and every node then counts in it", async ({ page }) => {
  const settings = {
    DATABASE_URL: await createDatabase(serverUrl),
    COUNTERSIGN_DATA_DIR: dataFolder(),
    COUNTERSIGN_ADMIN_PASSWORD: "",
  };
  const first = await startApp({ ...settings, TZ: "UTC" });
  const second = await startApp({ ...settings, TZ: "Asia/Shanghai" });
  try {
    await compileScriptsOnce(page);
    await page.goto(/\S+\/setup\?token=\S+/.exec(first.output())[0]);
    await expect(page.getByLabel("The company’s time zone")).toHaveValue("America/Los_Angeles");
    await page.getByLabel(/^Name/).fill("Admin");
    await page.getByLabel("Sign-in name").fill("admin");
    for (const input of await page.getByLabel(/^Password/).all()) await input.fill(password);
    await opening(page, () => button(page, "Create the admin").click());
    await expect.poll(() => zoneOf(second)).toBe("America/Los_Angeles");

    await second.ok("POST", "/processes", straight("later", catchEvent("wait", timeDate("2130-03-01"))));
    await second.ok("POST", "/requests", { process: "later" });
    const headers = { authorization: `Basic ${btoa(`admin:${password}`)}` };
    const [job] = await (await fetch(`${second.url}/engine-rest/job`, { headers })).json();
    expect(job.dueDate).toBe("2130-03-01T08:00:00.000+0000");
  } finally {
    await Promise.all([first.stop(), second.stop()]);
  }
});
