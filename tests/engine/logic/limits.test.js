// On the embedded database, whose one connection any call that held it would keep from everyone.
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, inject, onTestFinished, test } from "vitest";
import { runScript } from "../../../engine/connectors/sandbox/run-script.ts";
import { scriptLimits } from "../../../engine/model/scripts.ts";
import { scriptListener } from "../../server/logic-flows/models.js";
import { useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onEmbedded } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { subProcess, task, through } from "../elements/drawing.js";
import { until } from "../services/jobs/workshop.js";
import { catching, http, logic, openLedger, script, settings, sql } from "./plant.js";

describe.runIf(inject("postgresUrl"))("work that would never end", () =>
  onEmbedded((database) => {
    const clock = movableClock();
    const options = { clock };
    const sockets = [];
    const silent = createServer((socket) => sockets.push(socket.resume().on("error", () => {})));
    let books;
    beforeAll(async () => {
      books = await openLedger(inject("postgresUrl"));
      await once(silent.listen(0, "127.0.0.1"), "listening");
      const host = `127.0.0.1:${silent.address().port}`;
      Object.assign(options, {
        allowedHosts: [host],
        secrets: { silent: `http://${host}` },
        dataSources: { books: books.url, mute: `postgres://x@${host}/x` },
      });
    });
    const api = useApi(database, { ana: {} }, options);
    afterAll(async () => {
      silent.close();
      for (const socket of sockets) socket.destroy();
      await Promise.all([books.sql.end(), api.context.engine.connectors.dataSources.close()]);
    });
    const sleeping = () =>
      books.sql`select from pg_stat_activity where datname = current_database() and wait_event = 'PgSleep'`;
    const long = { timeoutMs: 600_000 };
    const begin = async (work) => {
      const request = await api.start(await api.publish(logic([task("ana"), work], { beside: catching("work") })), {});
      return { request, completing: api.post("ana", `${request.task("ana")}/complete`, {}) };
    };
    const outcomeOf = async ({ request, completing }) => {
      expect((await completing).status).toBe(200);
      await api.context.engine.jobs.follower.idle();
      const { status, variables } = (await api.get("admin", request.path)).body;
      return { status, ...variables };
    };
    const isConnected = async () => sockets.some(({ destroyed }) => !destroyed);
    const isSleeping = async () => (await sleeping()).length > 0;
    const isInHand = async () => (await database.sql`select from job where lease_id is not null`).length > 0;

    // The clock stands still until the inbox has answered, so nothing here depends on how quick that is.
    test.each([
      [
        "an endless script",
        subProcess("work", settings(long), through("work", script("spin", "for (;;) {}", long))),
        isInHand,
      ],
      ["a silent server", http("work", "${secret('silent')}", long), isConnected],
      ["a slow query", sql("work", "select pg_sleep(3600)", long), isSleeping],
      ["a silent data source", sql("work", "select 1", { dataSource: "mute", ...long }), isConnected],
    ])("%s ends at its limit, and the inbox answers meanwhile", async (_, work, isAtWork) => {
      for (const socket of sockets.splice(0)) socket.destroy();
      const begun = await begin(work);
      await until(async () => expect(await isAtWork()).toBe(true));
      expect(await api.get("ana", "/inbox")).toMatchObject({ status: 200, body: { items: [] } });
      expect(await isInHand()).toBe(true);
      clock.move("PT10M");
      expect(await outcomeOf(begun)).toEqual({
        status: "completed",
        code: "timeout",
        reason: "it took longer than 600000 ms",
      });
      expect(await isSleeping()).toBe(false);
    });

    test("a vote's script listener does not wait behind endless scripts", async () => {
      const stop = new AbortController();
      const spinning = { source: "for (;;) {}", variables: {}, signal: stop.signal, ...long };
      const endless = Promise.allSettled(Array.from({ length: scriptLimits.threads + 1 }, () => runScript(spinning)));
      onTestFinished(() => Promise.all([stop.abort(), endless]));
      const listener = scriptListener("taskListener", "complete", "execution.setVariable('heard', true)");
      const model = committee("heard", [policy("all-pass"), listener]);
      const request = await api.start(await api.publish(model), { users: ["ana"] });
      expect((await api.post("ana", `${request.task("ana")}/approve`, {})).status).toBe(200);
      expect((await api.get("admin", request.path)).body.variables.heard).toBe(true);
    });

    test.each([
      ["time", script("work", "for (;;) {}", { timeoutMs: 100 }), "timeout", "it ran for longer than 100 ms"],
      [
        "memory",
        script("work", "const all = []; for (;;) all.push(new Float64Array(1e6))", long),
        "script-failed",
        "64 MB",
      ],
    ])("a script ends at its own limit on %s, and the inbox answers", async (_, work, code, reason) => {
      const begun = await begin(work);
      expect((await api.get("ana", "/inbox")).status).toBe(200);
      expect(await outcomeOf(begun)).toEqual({ status: "completed", code, reason: expect.stringContaining(reason) });
    });
  }),
);
