import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { everyRow, onPostgres } from "../../support/databases.js";
import { straight } from "../../support/models.js";
import { refusalOf } from "../../support/office.js";
import { task } from "../elements/drawing.js";
import { awkward, catching, flowableTask, http, logic, startStranger, token, usePlant } from "../logic/plant.js";
import { changeBindings } from "../services/publishing.js";

onPostgres((database) => {
  const plant = usePlant(database, async () => ({ secrets: { token, pin: "42", line: "X-Key: k3y" } }));
  const get = (more, url = "${base}/first") => http("call", url, { outputs: { got: "${result}" }, ...more });
  const resultOf = async (component, variables) => (await plant.run(logic([component]), variables)).got;
  const failureOf = (component, variables) => refusalOf(plant.run(logic([component]), variables));
  const answering = (status, headers, body) => (_, response) => response.writeHead(status, headers).end(body);
  const lastCall = () => plant.service.calls.at(-1);

  test("any text stays one value in a path, a query, a header and each kind of body", async () => {
    const post = (id, more) => http(id, "${base}/a/${v}/z?q=${v}&last=1", { method: "POST", ...more });
    await plant.deploy(
      logic([
        post("members", { json: { v: "${v}" }, headers: { "X-Note": "<${v}>" } }),
        post("written", { body: '{"in": "\\"${v}", "alone": ${v}}' }),
        post("form", { body: "v=${v}&last=1", headers: { "Content-Type": "application/x-www-form-urlencoded" } }),
        post("xml", { body: '<a b="${v}"/>', headers: { "Content-Type": "text/xml" } }),
      ]),
    );
    const arrives = async (v) => {
      await plant.engine.start({ process: "logic", variables: { v, base: plant.service.url } });
      const [members, written, form, xml] = plant.service.calls.splice(0);
      const url = new URL(members.url, plant.service.url);
      expect(url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "a", v, "z"]);
      expect([...url.searchParams]).toEqual([
        ["q", v],
        ["last", "1"],
      ]);
      expect(Buffer.from(members.headers["x-note"], "latin1").toString()).toBe(`<${v}>`);
      expect([JSON.parse(members.body), JSON.parse(written.body)]).toEqual([{ v }, { in: `"${v}`, alone: v }]);
      expect([...new URLSearchParams(form.body)]).toEqual([
        ["v", v],
        ["last", "1"],
      ]);
      const [, attribute] = /^<a b="([^"<>]*)"\/>$/.exec(xml.body);
      expect(attribute.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(v);
    };
    const pieces = fc.constantFrom(..."'\";\\/?#&=%+ <>@:", "../", "%2e", "${x}", "审批");
    await fc.assert(fc.asyncProperty(fc.string({ unit: pieces }), arrives), {
      seed: 7,
      numRuns: 15,
      examples: [[awkward]],
    });
  });

  test("a value that cannot stay one is refused before anything is sent", async () => {
    expect((await failureOf(get({ headers: { "X-Note": "${v}" } }), { v: "a\r\nX-Admin: yes" })).reason).toMatch(
      /X-Note would hold a line break/,
    );
    expect((await failureOf(get({}, "${base}/orders/${v}/pay"), { v: ".." })).reason).toMatch(/another path/);
    expect((await failureOf(get({}, "${v}"), { v: "ledger/today" })).reason).toMatch(/not like https/);
    expect(plant.service.calls).toEqual([]);
  });

  test("headers that were copied from another request do not break this one's framing", async () => {
    const headers = { "Content-Length": "1", "Transfer-Encoding": "chunked", Expect: "100-continue" };
    await resultOf(get({ method: "POST", body: "hello", headers }));
    expect(lastCall()).toMatchObject({ body: "hello", headers: { "content-length": "5" } });
  });

  test("a host that is not allowed is not called, directly or by a redirect", async () => {
    const stranger = await startStranger();
    const refused = { errorCode: "host-not-allowed", reason: `${stranger.host} is not in COUNTERSIGN_ALLOWED_HOSTS` };
    expect(await failureOf(get(), { base: stranger.url })).toMatchObject(refused);
    plant.service.answer = answering(307, { location: stranger.url });
    expect(await failureOf(get())).toMatchObject(refused);
    expect([plant.service.calls.length, stranger.calls.length]).toEqual([1, 0]);
  });

  test("a redirect is followed to an allowed host, without credentials, and only five times", async () => {
    const post = get({ method: "POST", json: { a: "1" }, headers: { Authorization: "Basic abc" } });
    for (const status of [307, 303]) {
      plant.service.answer = answering(status, { location: `${plant.mirror.url}/second` });
      expect(await resultOf(post)).toMatchObject({ status: 200 });
    }
    const seen = plant.mirror.calls.map(({ method, body, headers }) => [method, body, headers.authorization]);
    expect(seen).toEqual([
      ["POST", '{"a":"1"}', undefined],
      ["GET", "", undefined],
    ]);
    expect((await failureOf(get({ headers: { "X-Key": "${secret('token')}" } }))).reason).toMatch(/holds a secret/);
    expect(await resultOf(get({ acceptedStatuses: [303] }))).toMatchObject({ status: 303 });
    expect(plant.mirror.calls).toHaveLength(2);

    Object.assign(plant.service, { calls: [], answer: answering(302, { location: "/again" }) });
    expect((await failureOf(get())).reason).toBe("it was redirected more than 5 times");
    expect(plant.service.calls).toHaveLength(6);
  });

  test.each([301, 302])("a POST that is answered %i fails, and does not go on as a GET", async (status) => {
    plant.service.answer = (call, response) =>
      call.url === "/new" ? {} : answering(status, { location: "/new" })(call, response);
    const flowable = flowableTask("call", "http", { requestMethod: "POST", requestUrl: "${base}/old" });
    for (const post of [get({ method: "POST", json: { a: "1" } }), flowable]) {
      expect(await failureOf(post)).toMatchObject({
        errorCode: `HTTP${status}`,
        reason: expect.stringContaining(`${plant.service.url}/new`),
      });
    }
    expect(plant.service.calls.map(({ method }) => method)).toEqual(["POST", "POST"]);
    await resultOf(get({ method: "PUT", json: { a: "1" } }));
    expect(lastCall()).toMatchObject({ method: "PUT", url: "/new", body: '{"a":"1"}' });
  });

  test("an answer that only looks like a secret is stored as it came", async () => {
    const body = '{"total": 14200, "k42": "a42"}';
    plant.service.answer = answering(
      200,
      { "content-type": "application/json", "x-id": "429", "set-cookie": ["a=1", "b=2"] },
      body,
    );
    expect(await resultOf(get({ headers: { "X-Pin": "${secret('pin')}" } }))).toMatchObject({
      body: { total: 14200, k42: "a42" },
      headers: { "x-id": "429", "set-cookie": "a=1, b=2" },
    });
    const fields = { requestMethod: "POST", requestUrl: "${base}", saveRequestVariables: true };
    const flowable = flowableTask("call", "http", { ...fields, requestBody: "14200 ${secret('pin')}" });
    await plant.run(logic([flowableTask("call", "http", { ...fields, requestHeaders: "${secret('line')}" })]));
    expect(lastCall().headers["x-key"]).toBe("k3y");
    expect(await plant.run(logic([flowable]))).toMatchObject({ callRequestBody: "14200 •••", callResponseBody: body });
  });

  test("a status outside 2xx is an error with its own code, unless it is accepted", async () => {
    plant.service.answer = answering(404, { "content-type": "application/problem+json" }, '{"title": "Gone"}');
    expect(await plant.run(logic([get()], { beside: catching("call", "HTTP404") }))).toMatchObject({ code: "HTTP404" });
    expect(await resultOf(get({ acceptedStatuses: [404] }))).toMatchObject({ status: 404, body: { title: "Gone" } });
  });

  test("an answer keeps its digits and its charset, and ends at its limit however it is packed", async () => {
    plant.service.answer = answering(200, { "content-type": "application/json" }, '{"id": 9007199254740993}');
    expect((await resultOf(get())).body).toEqual({ id: 9007199254740993n });
    plant.service.answer = answering(
      200,
      { "content-type": "text/plain; charset=GBK" },
      Buffer.from("c9f3c5fa", "hex"),
    );
    expect((await resultOf(get())).body).toBe("审批");
    plant.service.answer = answering(200, { "content-encoding": "gzip" }, gzipSync(Buffer.alloc(2 ** 20 + 1, "x")));
    expect(await failureOf(get())).toMatchObject({ errorCode: "too-large" });
    plant.service.answer = (_, response) => void response.write(Buffer.alloc(2 ** 21, "x"));
    expect(await failureOf(get())).toMatchObject({ errorCode: "too-large" });
    await lastCall().closed;
  });

  test("each call has a key of its own, and a start that is tried again sends the same ones", async () => {
    await plant.deploy(logic([http("a", "${base}"), http("b", "${base}")]));
    const keysWith = async (idempotencyKey) => {
      await plant.engine.start({ process: "logic", variables: { base: plant.service.url }, idempotencyKey });
      return plant.service.calls.splice(0).map(({ headers }) => headers["idempotency-key"]);
    };
    const first = await keysWith("order 1");
    expect(await keysWith("order 1")).toEqual(first);
    expect(new Set([first, await keysWith("order 2"), await keysWith(), await keysWith()].flat()).size).toBe(8);
  });

  test("a secret reaches the server and is in no record, though the server echoes it and then fails", async () => {
    const secret = "${secret('token')}";
    const more = { method: "POST", headers: { Authorization: `Bearer ${secret}` }, json: { key: secret }, outputs: {} };
    const echo = (status) => (call, response) =>
      response.writeHead(status, { "content-type": "application/json", "x-echo": call.url }).end(JSON.stringify(call));
    plant.service.answer = echo(200);
    const request = await plant.start(
      logic([get(more, `\${base}/?key=${secret}`), task("ana"), http("again", "${base}", more)]),
      { base: plant.service.url },
    );
    expect(lastCall()).toMatchObject({
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ key: token }),
    });
    expect(new URL(lastCall().url, plant.service.url).searchParams.get("key")).toBe(token);
    const [{ outputs }] = await plant.engine.componentRuns(request.id);
    expect(JSON.parse(outputs[0].text).body).toMatchObject({ url: "/?key=•••", body: '{"key":"•••"}' });

    plant.service.answer = echo(500);
    await request.complete("ana");
    expect(await plant.runsOf(request)).toEqual(["call done", "again failed"]);
    expect(JSON.stringify(await everyRow(database))).not.toContain("s3cr3t");
    expect((await failureOf(get({ headers: { "X-Key": "${secret('other')}" } }))).reason).toBe(
      'there is no secret "other"',
    );
  });

  describe("Flowable's HTTP task", () => {
    const taskWith = (fields) =>
      flowableTask("call", "http", { requestMethod: "GET", requestUrl: "${base}/x", ...fields });
    const run = (fields, beside) => plant.run(logic([taskWith(fields)], { beside }), { v: awkward, key: "k3y-k3y" });

    test("sends its fields, and saves what they ask for", async () => {
      plant.service.answer = answering(201, { "x-id": "7" }, '{"ok": true}');
      expect(await run({})).toMatchObject({ callResponseBody: '{"ok": true}' });
      const variables = await run({
        ...{ requestMethod: "post", requestBody: '{"v": "${v}"}', requestSecureHeaders: "X-Key: ${key}" },
        requestHeaders: "Content-Type: application/json\n X-Note: ${v}",
        ...{ saveRequestVariables: true, saveResponseParameters: true, saveResponseVariableAsJson: true },
        ...{ resultVariablePrefix: "erp", responseVariableName: "answer" },
      });
      expect(lastCall()).toMatchObject({
        method: "POST",
        body: `{"v": ${JSON.stringify(awkward)}}`,
        headers: { "x-note": awkward, "x-key": "k3y-k3y" },
      });
      expect(variables).toMatchObject({
        answer: { ok: true },
        erpResponseStatusCode: 201,
        erpResponseReason: "Created",
        erpRequestMethod: "POST",
      });
      expect(variables.erpResponseHeaders).toContain("x-id: 7");
      expect(variables.erpRequestHeaders).toContain("X-Key: •••");
    });

    test("takes any status for a success unless it is listed, and lets only a handled one be caught", async () => {
      plant.service.answer = answering(503, {}, "busy");
      const anyError = catching("call");
      expect(await run({ failStatusCodes: "404" }, anyError)).not.toHaveProperty("code");
      expect(await refusalOf(run({ failStatusCodes: "404, 5XX" }, anyError))).toMatchObject({ errorCode: "HTTP503" });
      const handled = { failStatusCodes: "5XX", handleStatusCodes: "503", ignoreException: true };
      expect(await run(handled, anyError)).toMatchObject({ code: "HTTP503", callResponseBody: "busy" });
      expect(await run({ failStatusCodes: "5XX", ignoreException: true })).toMatchObject({
        callErrorMessage: "the server answered 503",
      });
    });

    test("keeps to its own timeout, and stays where it is told not to follow", async () => {
      plant.service.answer = () => {};
      expect(await run({ requestTimeout: 20, ignoreException: true })).toMatchObject({
        callErrorMessage: "it took longer than 20 ms",
      });
      plant.service.answer = answering(302, { location: plant.mirror.url });
      expect(await run({ disallowRedirects: true, handleStatusCodes: "3XX" }, catching("call"))).toMatchObject({
        code: "HTTP302",
      });
      expect(plant.mirror.calls).toEqual([]);
    });

    test("runs as whatever it is bound to", async () => {
      const xml = straight("bound", taskWith({}));
      const { unbound, processes } = await plant.deploy(xml);
      expect(unbound).toEqual([]);
      await changeBindings(plant, processes[0].definitionId, new Map([["http:call", { kind: "nothing" }]]));
      expect(await (await plant.start(xml, { base: plant.service.url })).status()).toBe("completed");
      expect(plant.service.calls).toEqual([]);
    });
  });
});
