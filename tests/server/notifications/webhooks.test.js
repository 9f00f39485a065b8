import { Webhook } from "standardwebhooks";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { forgetOldNotifications } from "../../../server/notifications/list.ts";
import { nextDue } from "../../../server/notifications/queue.ts";
import { basic, problemOf } from "../../support/api.js";
import { everyRow, onEachDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { url, usePost } from "./support.js";

const isFulfilled = (promise) =>
  promise.then(
    () => true,
    () => false,
  );
const patiently = { timeout: 60_000 };

onEachDatabase((database) => {
  const api = usePost(database, {
    ana: {},
    audrey: { roles: ["auditor"] },
    eastern: { tenant: "east", roles: ["admin"] },
  });
  const adding = (path, events = ["request.started"], by = "admin") =>
    api.post(by, "/webhooks", { url: api.receiver.url + path, events });
  const add = async (...args) => (await adding(...args)).body;
  const ask = () => api.start("budget", { users: ["ana"] });
  const failures = async (by = "admin") => (await api.get(by, "/failed-deliveries")).body.items;
  async function delivered(settings) {
    await api.deliver(settings);
    return api.receiver.take();
  }
  beforeAll(() => api.publish(m.committee("budget", m.policy("all-pass"))));

  test("an endpoint gets the events that it chose, of its own tenant, signed with its own secret", async () => {
    const { secret } = await add("/erp", ["task.decided", "request.ended"]);
    const east = await add("/east", ["request.started", "request.ended"], "eastern");
    const request = await ask();
    await api.post("ana", `${request.task("ana")}/reject`, { comment: "太贵了" });
    const calls = await delivered();
    expect(calls.map(({ path }) => path)).toEqual(["/erp", "/erp"]);
    const about = { id: request.id, number: "1", process: "budget", businessKey: null, requester: "admin" };
    const common = {
      request: { ...about, url: `${url}/requests/${request.id}` },
      actor: "ana",
      sequence: expect.any(Number),
    };
    const vote = { task: request.tasks[0].id, step: "vote", decision: "rejected", for: null, override: false };
    const timestamp = api.clock.now().toISOString();
    expect(calls.map(({ body, headers }) => new Webhook(secret).verify(body, headers))).toEqual([
      { type: "task.decided", timestamp, data: { ...common, ...vote, comment: "太贵了" } },
      { type: "request.ended", timestamp, data: { ...common, status: "rejected" } },
    ]);
    expect(() => new Webhook(east.secret).verify(calls[0].body, calls[0].headers)).toThrow("No matching signature");
    expect(JSON.stringify((await api.get("admin", "/webhooks")).body)).not.toContain("whsec_");
  });

  test("a call that fails backs off under one id, apart from its suspended request, until an admin retries it", async () => {
    await add("/erp");
    api.receiver.answer = () => 503;
    const request = await ask();
    await api.context.engine.suspend({ requestId: request.id });
    const calls = await delivered();
    const minutes = [];
    for (let [failure] = await failures(); failure.nextAttemptAt; [failure] = await failures()) {
      minutes.push((new Date(failure.nextAttemptAt) - api.clock.now()) / 60_000);
      expect(await delivered()).toEqual([]);
      api.clock.set(failure.nextAttemptAt);
      calls.push(...(await delivered()));
    }
    expect(minutes).toEqual([5 / 60, 5, 30, 120, 300, 600, 840, 1200, 1440]);
    const [failure] = await failures();
    expect(failure).toMatchObject({ event: "request.started", requestId: request.id, attempts: 10, error: "HTTP 503" });
    for (const path of ["job", "incident"]) {
      const listed = await api.app.request(`/engine-rest/${path}`, { headers: { authorization: basic("admin") } });
      expect(await listed.json()).toEqual([]);
    }

    api.receiver.answer = () => 200;
    await api.post("admin", `/failed-deliveries/${failure.id}/retry`);
    calls.push(...(await delivered()));
    expect(calls.map(({ headers, body }) => [headers["webhook-id"], body])).toEqual(
      Array(11).fill([failure.id, calls[0].body]),
    );
    expect(await failures()).toEqual([]);
  });

  test("the log tells what became of each call, Failed tells of a failing endpoint at once, and retries are recorded", async () => {
    const { id, secret } = await add("/key-in-path");
    const log = async (query = "", by = "admin") => (await api.get(by, `/webhook-deliveries${query}`)).body.items;
    const failed = async (by = "admin") => (await api.get(by, "/operations/items?view=failed")).body.items;
    const { body: test } = await api.post("admin", `/webhooks/${id}/test`);
    const tested = async () => (await api.get("admin", `/webhook-deliveries/${test.id}`)).body;
    expect(await tested()).toMatchObject({ state: "waiting", attempts: [] });
    const [{ headers }] = await delivered();
    expect(await tested()).toMatchObject({
      id: headers["webhook-id"],
      state: "delivered",
      attempts: [{ at: api.clock.now().toISOString(), delivered: true, answer: "HTTP 204", retriedBy: null }],
    });
    expect(await failed()).toEqual([]);

    api.receiver.answer = () => 500;
    const requests = [await ask(), await ask(), await ask()];
    await delivered();
    const retrying = await log("?state=retrying");
    expect(retrying.map(({ requestId }) => requestId).sort()).toEqual(requests.map((request) => request.id).sort());
    expect([await log("?state=failed"), await log("?webhook=other"), await log("", "eastern")]).toEqual([[], [], []]);
    const [endpoint, ...others] = await failed();
    expect([endpoint, others]).toMatchObject([
      { kind: "webhook", state: "retrying", failing: 3, error: "HTTP 500" },
      [],
    ]);
    expect([await failed("audrey"), await failed("eastern")]).toMatchObject([[{ detail: null, error: null }], []]);

    api.receiver.answer = () => 200;
    await api.post("admin", `/failed-deliveries/${retrying[0].id}/retry`);
    expect(await delivered()).toHaveLength(1);
    const [{ id: rest }] = await failed();
    await api.post("admin", "/operations/interventions", { action: "retry", ids: [rest], reason: "Mended" });
    expect([(await delivered()).length, await failed()]).toEqual([2, []]);
    const done = await log();
    expect(done.filter(({ requestId }) => requestId)).toMatchObject(
      Array(3).fill({
        state: "delivered",
        attempts: [{ answer: "HTTP 500" }, { answer: "HTTP 200", retriedBy: "admin" }],
      }),
    );
    const reasons = (await api.get("admin", "/operations/log")).body.items.map(({ reason }) => reason);
    expect(reasons.slice(0, 2)).toEqual(["Mended", ""]);
    const stored = JSON.stringify([done, await database.sql`select * from webhook_call`]);
    expect([stored.includes("key-in-path"), stored.includes(secret)]).toEqual([false, false]);

    api.receiver.answer = () => 410;
    await ask();
    await delivered();
    api.clock.move("P31D");
    await forgetOldNotifications(api.context);
    expect(await log()).toMatchObject([{ state: "failed", nextAttemptAt: null }]);
  });

  const endpoints = async () => (await api.get("admin", "/webhooks")).body.items;
  const logged = async (id) =>
    (await database.sql`select actor, action from audit_entry where subject = ${id} order by id`).map(
      ({ actor, action }) => `${actor} ${action}`,
    );

  test("410 turns an endpoint off, until an admin turns it on", async () => {
    const { id } = await add("/gone");
    api.receiver.answer = () => 410;
    for (const _ of [1, 2]) await ask();
    expect(await delivered()).toHaveLength(1);
    await ask();
    api.clock.move("P1D");
    expect(await delivered()).toEqual([]);
    expect(await endpoints()).toMatchObject([{ disabledAt: expect.any(String) }]);
    const givenUp = await failures();
    expect(givenUp).toMatchObject(Array(2).fill({ error: expect.stringContaining("410"), nextAttemptAt: null }));

    api.receiver.answer = () => 204;
    for (const _ of [1, 2]) await api.post("admin", `/webhooks/${id}/enable`);
    await api.post("admin", `/failed-deliveries/${givenUp[0].id}/retry`);
    await ask();
    expect(await delivered()).toHaveLength(2);
    expect(await logged(id)).toEqual(["admin webhook.created", "null webhook.disabled", "admin webhook.enabled"]);
  });

  test("a 410 from an address that the endpoint no longer has does not turn it off, and a new address turns it on", async () => {
    const { id, events } = await add("/old");
    const move = (path) => api.call("admin", "PUT", `/webhooks/${id}`, { url: api.receiver.url + path, events });
    api.receiver.answer = ({ path }) => (path === "/old" ? move("/new").then(() => 410) : 410);
    await ask();
    await api.deliver();
    expect(await endpoints()).toMatchObject([{ disabledAt: null }]);
    api.clock.move("PT5S");
    await api.deliver();
    expect((await move("/new")).body.disabledAt).not.toBeNull();
    expect((await move("/newer")).body.disabledAt).toBeNull();
  });

  const date = "Sun, 06 Nov 1994 08:49:37 GMT";

  test.each([
    [429, { "retry-after": "120" }, 120],
    [503, { "retry-after": "Sun, 06 Nov 1994 08:59:37 GMT", date }, 600],
    [503, { "retry-after": "Sunday, 06-Nov-94 08:59:37 GMT", date }, 600],
    [503, { "retry-after": "Sun Nov  6 08:59:37 1994", date }, 600],
    [429, { "retry-after": "9".repeat(400) }, 86_400],
    [429, { "retry-after": "soon" }, 5],
    [429, { "retry-after": "-3" }, 5],
    [502, {}, 5],
    [504, {}, 5],
  ])("%i with %j holds back all of an endpoint's calls for %i seconds", async (status, headers, seconds) => {
    await add("/busy");
    await add("/other");
    api.receiver.answer = ({ path }) => (path === "/busy" ? [status, headers] : 204);
    for (const _ of [1, 2, 3]) await ask();
    const paths = async () => (await delivered()).map(({ path }) => path).sort();
    expect(await paths()).toEqual(["/busy", "/other", "/other", "/other"]);
    const until = new Date(api.clock.now().getTime() + seconds * 1000);
    expect(await failures()).toMatchObject([{ nextAttemptAt: until.toISOString() }]);
    expect(await nextDue(database.sql, [])).toEqual(until);

    api.receiver.answer = () => 204;
    api.clock.set(until - 1);
    expect(await paths()).toEqual([]);
    api.clock.set(until);
    expect([await paths(), await failures()]).toEqual([["/busy", "/busy", "/busy"], []]);
  });

  test("a retry by hand ends a pause", async () => {
    await add("/busy");
    api.receiver.answer = () => [429, { "retry-after": "3600" }];
    await ask();
    await delivered();
    expect(await endpoints()).toMatchObject([{ pausedUntil: expect.any(String) }]);
    api.receiver.answer = () => 204;
    await api.post("admin", `/failed-deliveries/${(await failures())[0].id}/retry`);
    expect(await delivered()).toHaveLength(1);
  });

  test("for a day after a change of secret, calls are good under the old ones and the new one", async () => {
    const { id, secret: first } = await add("/erp");
    const rotate = async (key) =>
      (await api.post("admin", `/webhooks/${id}/rotate-secret`, {}, { "idempotency-key": key })).body.secret;
    const secrets = [first, await rotate("once"), await rotate("twice")];
    expect(await rotate("twice")).toBe(secrets[2]);
    async function goodUnder() {
      await ask();
      const [{ body, headers }] = await delivered();
      return Promise.all(secrets.map(async (secret) => new Webhook(secret).verify(body, headers)).map(isFulfilled));
    }
    expect(await goodUnder()).toEqual([true, true, true]);
    api.clock.move("P1D");
    expect(await goodUnder()).toEqual([false, false, true]);
    secrets.push(await rotate("again"));
    expect(await goodUnder()).toEqual([false, false, true, true]);

    expect(await logged(id)).toEqual(["admin webhook.created", ...Array(3).fill("admin webhook.secret-rotated")]);
    const stored = JSON.stringify(await everyRow(database));
    for (const secret of secrets) expect(stored).not.toContain(secret.slice("whsec_".length));
  });

  test("only allowed hosts are called, and a redirect is not followed", async () => {
    const saving = (address) => problemOf(api.post("admin", "/webhooks", { url: address, events: ["task.opened"] }));
    const { host, port } = new URL(api.receiver.url);
    expect(await saving(`http://localhost:${port}/`)).toBe("400 host-not-allowed");
    for (const address of [`ftp://${host}/`, `http://ana:secret@${host}/`, "erp"])
      expect(await saving(address)).toBe("400 invalid-input");
    const { id, events } = await add("/erp");
    const moving = api.call("admin", "PUT", `/webhooks/${id}`, { url: `http://localhost:${port}/`, events });
    expect(await problemOf(moving)).toBe("400 host-not-allowed");

    await ask();
    expect(await delivered({ allowedHosts: [] })).toEqual([]);
    expect(await failures()).toMatchObject([{ error: `${host} is not in COUNTERSIGN_ALLOWED_HOSTS.` }]);
    api.receiver.answer = ({ path }) => (path === "/erp" ? 307 : 200);
    api.clock.move("PT5S");
    expect(await delivered()).toMatchObject([{ path: "/erp" }]);
    expect(await failures()).toMatchObject([{ error: "HTTP 307; redirects are not followed" }]);
    await api.call("admin", "DELETE", `/webhooks/${id}`);
    expect(await failures()).toEqual([]);
  });

  test("an endpoint that hangs is called once, and holds up neither its request nor another endpoint", async () => {
    await add("/hangs");
    await add("/works", ["request.ended"]);
    let release;
    const hanging = new Promise((resolve) => {
      release = () => resolve(200);
    });
    api.receiver.answer = ({ path }) => (path === "/hangs" ? hanging : 200);
    const couriers = [api.courier(), api.courier()];
    onTestFinished(() => Promise.all([release(), ...couriers.map((courier) => courier.stop())]));
    for (const courier of couriers) courier.start();
    const paths = () => api.receiver.calls.map(({ path }) => path);

    const request = await ask();
    await expect.poll(paths, patiently).toEqual(["/hangs"]);
    const leaseLeft = async () => (await api.context.prisma.delivery.findFirst()).dueAt - api.clock.now();
    for (let turn = 0; turn < 2; turn++) {
      api.clock.move("PT10S");
      await expect.poll(leaseLeft, patiently).toBe(15_000);
    }
    expect((await api.post("ana", `${request.task("ana")}/reject`)).status).toBe(200);
    await expect.poll(paths, patiently).toEqual(["/hangs", "/works"]);
    expect(await failures()).toEqual([]);
  });

  test("a repeated call adds one endpoint, and a tenant has at most twenty", async () => {
    const once = () =>
      api.post("admin", "/webhooks", { url: api.receiver.url, events: ["task.opened"] }, { "idempotency-key": "erp" });
    expect((await once()).body).toEqual((await once()).body);
    for (let count = 1; count < 20; count++) expect((await adding("/more")).status).toBe(201);
    expect(await problemOf(adding("/more"))).toBe("409 too-many-webhooks");
  });

  test("endpoints and failures are for their own tenant's admins", async () => {
    const { id, events } = await add("/erp");
    api.receiver.answer = () => 500;
    await api.post("admin", `/webhooks/${id}/test`);
    await api.deliver();
    const [failure] = await failures();
    expect(failure.event).toBe("webhook.test");
    const service = await api.serviceAccount("erp");
    await api.get(undefined, "/inbox", service.headers);
    const before = await everyRow(database);
    const endpoint = { url: api.receiver.url, events };
    for (const [method, path, body, toStrangers] of [
      ["GET", "/webhooks"],
      ["GET", "/failed-deliveries"],
      ["POST", "/webhooks", { ...endpoint, tenant: "west" }, "403 forbidden"],
      ["PUT", `/webhooks/${id}`, endpoint, "404 not-found"],
      ["DELETE", `/webhooks/${id}`, {}, "404 not-found"],
      ["POST", `/webhooks/${id}/test`, {}, "404 not-found"],
      ["POST", `/webhooks/${id}/rotate-secret`, {}, "404 not-found"],
      ["POST", `/webhooks/${id}/enable`, {}, "404 not-found"],
      ["POST", `/failed-deliveries/${failure.id}/retry`, {}, "404 not-found"],
    ]) {
      for (const [person, headers] of [["ana"], ["audrey"], [undefined, service.headers]])
        expect(await problemOf(api.call(person, method, path, body, headers))).toBe("403 forbidden");
      const foreign = api.call("eastern", method, path, body);
      if (toStrangers) expect(await problemOf(foreign)).toBe(toStrangers);
      else expect((await foreign).body.items).toEqual([]);
    }
    expect(await everyRow(database)).toEqual(before);
  });
});
