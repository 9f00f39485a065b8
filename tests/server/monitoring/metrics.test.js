import { expect, test } from "vitest";
import { basic, useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";

const metricsToken = "a-token-that-opens-the-metrics-only";

onDatabase((database) => {
  const clock = movableClock();
  const people = { ana: {}, ben: {}, audrey: { roles: ["auditor"] }, eastern: { tenant: "east", roles: ["admin"] } };
  const api = useApi(database, people, { clock, metricsToken });
  const ask = (authorization, path = "/api/metrics") =>
    api.app.request(path, { headers: authorization && { authorization } });

  /** By series, without the product's prefix. */
  async function figures() {
    const lines = (await (await ask(`Bearer ${metricsToken}`)).text()).matchAll(/^countersign_(.+) (\S+)$/gm);
    return Object.fromEntries([...lines].map(([, series, value]) => [series, Number(value)]));
  }

  test("they are for the metrics token, and for admins and service accounts of no tenant", async () => {
    const bearer = async (id, options) => (await api.serviceAccount(id, options)).headers.authorization;
    const callers = [
      [401, undefined],
      [401, `Bearer ${metricsToken}x`],
      [403, basic("ana")],
      [403, basic("audrey")],
      [403, basic("eastern")],
      [403, await bearer("worker", { scope: "worker" })],
      [403, await bearer("local", { tenant: "east" })],
      [200, await bearer("monitor")],
      [200, basic("admin")],
      [200, `Bearer ${metricsToken}`],
    ];
    for (const [status, authorization] of callers)
      expect((await ask(authorization)).status, authorization).toBe(status);
    expect((await ask(`Bearer ${metricsToken}`, "/api/v1/inbox")).status).toBe(401);
  });

  test("a vote is counted once, however often it is sent, and calls go under their route", async () => {
    await api.publish(m.committee("budget", m.policy("all-pass")));
    const before = await figures();
    const request = await api.start("budget", { users: ["ana", "ben"] });
    for (const key of ["first", "first", "second"])
      await api.post("ana", `${request.task("ana")}/approve`, {}, { "idempotency-key": key });
    await api.post("ben", `${request.task("ben")}/reject`, { comment: "No" });
    await ask(basic("admin"), "/engine-rest/task/nothing");
    await ask(undefined, "/api/v1/no/such/call");

    const changes = Object.entries(await figures())
      .map(([series, value]) => [series.replace("http_request_duration_seconds_", ""), value - (before[series] ?? 0)])
      .filter(([series, change]) => change && /_total|^count/.test(series));
    expect(Object.fromEntries(changes)).toEqual({
      requests_started_total: 1,
      'requests_ended_total{status="rejected"}': 1,
      'votes_total{decision="approved"}': 1,
      'votes_total{decision="rejected"}': 1,
      'count{method="GET",route="/api/metrics",status="200"}': 1,
      'count{method="POST",route="/api/v1/requests",status="201"}': 1,
      'count{method="POST",route="/api/v1/tasks/:id/approve",status="200"}': 2,
      'count{method="POST",route="/api/v1/tasks/:id/approve",status="409"}': 1,
      'count{method="POST",route="/api/v1/tasks/:id/reject",status="200"}': 1,
      'count{method="GET",route="/engine-rest/task/:id",status="404"}': 1,
      'count{method="GET",route="other",status="404"}': 1,
    });
  });

  test("the backlog is of the jobs that could run, and one that has no attempts left is an incident", async () => {
    const failing = m.serviceTask(
      "book",
      "${1 / nothing.more}",
      { "flowable:async": true },
      m.extensions(m.retryCycle("R1/PT1S")),
    );
    await api.publish(m.straight("late", m.catchEvent("wait", m.timeDuration("PT1H")), failing));
    await api.publish(m.straight("wire", m.externalTask("pay", "payments")));
    const { engine } = api.context;
    const start = (process) => engine.start({ process });
    const [, suspended] = [await start("late"), await start("late"), await start("wire")];
    await engine.suspend({ requestId: suspended.id });
    expect(await figures()).toMatchObject({ database_up: 1, jobs_due: 0, incidents: 0, external_tasks_open: 1 });
    clock.move("PT1H90S");
    expect(await figures()).toMatchObject({
      jobs_due: 1,
      jobs_oldest_due_seconds: 90,
      deliveries_oldest_due_seconds: 3690,
    });
    await engine.runDueJobs();
    expect(await figures()).toMatchObject({ jobs_due: 0, jobs_oldest_due_seconds: 0, incidents: 1 });
  });
});
