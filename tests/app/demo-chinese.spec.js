import { test } from "@playwright/test";
import words from "../../messages/zh-CN/index.ts";
import { initializedFolder, startApp } from "../support/app.js";
import { fromReadme } from "../support/readme.js";
import { missingDatabase, tour } from "./demo-tour.js";

test("every page of the demo is accessible, fits and has no English: zh-CN, 375 px, dark", async ({ browser }) => {
  const settings = { ...(await missingDatabase()), COUNTERSIGN_DATA_DIR: initializedFolder("demo-zh-CN") };
  const app = await startApp(settings, [], fromReadme("npm run demo -- --lang zh-CN"));
  try {
    const viewport = { width: 375, height: 740 };
    await tour(browser, app, { lang: "zh-CN", words, viewport, colorScheme: "dark", cfo: "林慧", admin: "陈静" });
  } finally {
    await app.stop();
  }
});
