import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { serverUrl } from "../../support/app.js";
import { createDatabase } from "../../support/postgres.js";

test.skip(!serverUrl, "It needs a PostgreSQL server.");

test("the manual's example of the engine as a library runs", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(await readFile("docs/api.md", "utf8"));
  const env = { DATABASE_URL: await createDatabase(serverUrl) };
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", example], { env });
  expect(stdout).toBe("approved\n");
});
