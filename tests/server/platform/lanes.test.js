import { afterAll, beforeAll, expect, test } from "vitest";
import { openDatabase } from "../../../server/platform/database/open.ts";
import { basic, useApi } from "../../support/api.js";
import { onPostgres } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";

onPostgres((outside) => {
  const database = {};
  beforeAll(async () => Object.assign(database, await openDatabase({ databaseUrl: outside.url })));
  afterAll(() => database.close());
  const api = useApi(database, { ana: {} });

  const get = (path) => () => api.app.request(path, { headers: { authorization: basic("admin") } });
  const post = (path, body, type) => (turn) =>
    api.app.request(path, {
      method: "POST",
      body: body(turn),
      headers: { authorization: basic("admin"), "content-type": type },
    });

  // A lock on a table that it needs makes each as slow as the test likes.
  test.each([
    ["reports", "task", get("/api/v1/reports/summary")],
    ["exports", "audit_entry", get("/api/v1/audit-log.csv")],
    ["searches", "task", get("/api/v1/requests?holder=ana")],
    ["lists of /engine-rest", "task", get("/engine-rest/history/task?maxResults=20")],
    ["imports", "audit_entry", post("/api/v1/users/import", (turn) => `id,name\np${turn},P`, "text/csv")],
    ["uploads", "upload", post("/api/v1/files?name=a.txt", (turn) => `file ${turn}`, "application/octet-stream")],
  ])("24 slow %s leave every connection to the votes", async (_, table, call) => {
    const request = await api.start(await api.publish(straight("note", userTask("read", "ana"))));
    let slow;
    await outside.sql.begin(async (transaction) => {
      await transaction`lock table ${transaction(table)}`;
      slow = Array.from({ length: 24 }, async (_, turn) => {
        const response = await call(turn);
        await response.arrayBuffer();
        return response.ok;
      });
      const waiting = () => outside.sql`select from pg_locks where relation = ${table}::text::regclass and not granted`;
      await expect.poll(async () => (await waiting()).length, { timeout: 15_000 }).toBeGreaterThan(0);
      const connections = await Promise.all(Array.from({ length: 10 }, () => database.sql.reserve()));
      for (const connection of connections) connection.release();
      expect((await waiting()).length).toBeLessThanOrEqual(3);
    });
    expect((await api.post("ana", `${request.task("ana")}/complete`, {})).status).toBe(200);
    expect(await Promise.all(slow)).toEqual(Array(24).fill(true));
  });
});
