import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { expect, test } from "@playwright/test";
import { findPostgres, startPostgres } from "../../support/postgres.js";
import { canRun } from "../../support/requirements.js";

test.skip(!canRun("a PostgreSQL server", findPostgres()));

test("the manual's example of the engine as a library runs", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(await readFile("docs/api.md", "utf8"));
  const server = await startPostgres();
  try {
    const env = { DATABASE_URL: server.url };
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", example], { env });
    expect(stdout).toBe("approved\n");
  } finally {
    await server.stop();
  }
});
