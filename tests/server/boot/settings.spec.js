import { expect, test } from "@playwright/test";
import { startApp, startOnAnyDatabase } from "../../support/app.js";
import { freePort } from "../../support/postgres.js";

const faults = [
  [{ PORT: "eighty" }, /PORT: /],
  [{ DATABASE_URL: "mysql://localhost/x" }, /DATABASE_URL: must start with postgres/],
  [{ COUNTERSIGN_ADMIN_PASSWORD: "short" }, /COUNTERSIGN_ADMIN_PASSWORD: must have at least 8/],
  [{ COUNTERSIGN_PLUGINS: "examples/plugins/missing.js" }, /The plugin examples\/plugins\/missing.js cannot be loaded/],
  [{ COUNTERSIGN_DATADIR: "/srv" }, /COUNTERSIGN_DATADIR: is not a setting. Did you mean COUNTERSIGN_DATA_DIR\?/],
  [{ COUNTERSIGN_DATABASE_URL: "postgres://localhost/x" }, /Did you mean DATABASE_URL\?/],
  [{ COUNTERSIGN_WORKER: "no" }, /COUNTERSIGN_WORKER: /],
  [{ COUNTERSIGN_JOB_LEASE_SECONDS: "0" }, /COUNTERSIGN_JOB_LEASE_SECONDS: /],
  [{ COUNTERSIGN_TIME_ZONE: "Beijing" }, /COUNTERSIGN_TIME_ZONE: must be an IANA zone/],
  [{ COUNTERSIGN_OPEN_ENGINE_REST: "on", HOST: "0.0.0.0" }, /COUNTERSIGN_OPEN_ENGINE_REST: needs a loopback HOST/],
];

for (const [settings, message] of faults) {
  test(`a wrong ${Object.keys(settings)} stops the start and is named`, async () => {
    await expect(startApp(settings)).rejects.toThrow(message);
  });
}

test("an open /engine-rest is announced, and /api/v1 stays closed", async () => {
  const app = await startOnAnyDatabase({ COUNTERSIGN_OPEN_ENGINE_REST: "on" });
  try {
    expect(app.output()).toContain("/engine-rest is open");
    expect((await fetch(`${app.url}/api/v1/inbox`)).status).toBe(401);
  } finally {
    await app.stop();
  }
});

test("a database that cannot be reached is named, and no part of its password is", async () => {
  for (const [password, message] of [
    ["hunter2hunter2", /The database at DATABASE_URL cannot be opened: .*ECONNREFUSED/],
    ["hunter2/hunter2", /DATABASE_URL: must have .* percent-encoded/],
  ]) {
    const DATABASE_URL = `postgres://me:${password}@localhost:${await freePort()}/x`;
    const failure = await startApp({ DATABASE_URL }).catch((error) => error);
    expect(failure.message).toMatch(message);
    expect(failure.message).not.toContain("hunter2");
  }
});
