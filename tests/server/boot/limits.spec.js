// The product itself, with a heap of 512 MB. Each input is refused with its cause, or runs, and the node lives on.
import { spawn } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { expect, test } from "@playwright/test";
import { addPeople, anyDatabase, serverUrl, signInAt, startApp } from "../../support/app.js";
import { growing } from "../../support/growing-models.js";
import { goingBack, times, withMarkup } from "../../support/large-models.js";
import { element, form, start, straight, userTask } from "../../support/models.js";
import { password } from "../../support/passwords.js";

const megabyte = 2 ** 20;
const basic = (person) => `Basic ${btoa(`${person}:${password}`)}`;
let settings;
let app;

const capped = () =>
  startApp(settings, ["start"], (args, env) =>
    spawn(process.execPath, ["--max-old-space-size=512", "bin/countersign.mjs", ...args], { env }),
  );

async function post(path, body, { by = "admin", to = app, ...headers } = {}) {
  const response = await fetch(to.url + path, {
    method: "POST",
    body,
    headers: { authorization: basic(by), ...headers },
  });
  return `${response.status} ${await response.text()}`;
}

function actionHeaders(name) {
  const { node } = JSON.parse(readFileSync(".next/server/server-reference-manifest.json", "utf8"));
  const [action] = Object.entries(node).find(([, { exportedName }]) => exportedName === name);
  return { "next-action": action, "content-type": "text/plain" };
}

test.describe.configure({ mode: "default" });
test.beforeAll(async () => {
  settings = await anyDatabase();
  app = await capped();
  await addPeople(app, [{ id: "ana" }, { id: "ben" }]);
  await app.ok("POST", "/processes", straight("memo", userTask("read", "ana", { name: "Read ${note}" })));
});
test.afterEach(async () => expect((await fetch(`${app.url}/api/health`)).status).toBe(200));
test.afterAll(() => app.stop());

test("a number with too many digits is refused at every door", async () => {
  const starting = "/engine-rest/process-definition/key/memo/start";
  for (const number of ["1e999999999", "-1e-999999999", "9".repeat(1_000_000)]) {
    for (const [path, body] of [
      ["/engine-rest/external-task/fetchAndLock", `{"workerId": ${number}, "maxTasks": 1}`],
      [starting, `{"variables": {"note": {"value": ${number}, "type": "String"}}}`],
      [starting, `{"variables": {"note": {"value": "[${number}]", "type": "Json"}}}`],
      ["/api/v1/requests", `{"process": "memo", "variables": {"note": ${number}}}`],
    ])
      expect(await post(path, body)).toMatch(/^400 .*more than 100 digits/);
  }
});

test("that number, typed into a text that a job reads, makes an incident", async () => {
  const reading = { id: "read", "flowable:expression": "${S(note).toString()}", "flowable:async": true };
  const once = element("flowable:failedJobRetryTimeCycle", {}, "R1/PT1S");
  const model = straight("later", element("serviceTask", reading, element("extensionElements", {}, once)));
  await app.ok("POST", "/processes", model.replace(start(), start(form({ name: "note", type: "text" }))));
  await app.ok("POST", "/requests", { process: "later", variables: { note: "1e999999999" } });
  const incidents = () => fetch(`${app.url}/engine-rest/incident`, { headers: { authorization: basic("admin") } });
  await expect.poll(async () => (await incidents()).text()).toMatch("more than 100 digits");
});

test("bodies that take many times their size to read are refused or run, eight at once", async () => {
  const list = (item, count) => `[${`${item},`.repeat(count)}${item}]`;
  const variable = (json) => JSON.stringify({ variables: { note: { value: json, type: "Json" } } });
  const starting = "/engine-rest/process-definition/key/memo/start";
  const calls = [
    ["/engine-rest/external-task/fetchAndLock", `{"topics": ${list("{}", 1_300_000)}}`, /^400 .*250000 items/],
    ["/engine-rest/external-task/fetchAndLock", `{"topics": ${list("{}", 240_000)}}`, /^400 .*topics/],
    [starting, variable(list("{}", 1_300_000)), /^400 .*20000000 characters/],
    ["/engine-rest/task", JSON.stringify({ name: "a".repeat(4_000_000) }), /^400 .*name/],
  ];
  await Promise.all(
    times(8, async (index) => {
      const [path, body, answer] = calls[index % calls.length];
      expect((await post(path, body)).slice(0, 500)).toMatch(answer);
    }),
  );
});

test("a deployment of 290,000 parts is refused", async () => {
  const part = '--b\r\nContent-Disposition: form-data; name="a"; filename="a"\r\n\r\nx\r\n';
  const headers = { "content-type": "multipart/form-data; boundary=b" };
  const answer = await post("/engine-rest/deployment/create", `${part.repeat(290_000)}--b--\r\n`, headers);
  expect(answer).toMatch(/^413 .*at most 1100 parts/);
});

test("fifty files of 10 MB, sent at once to two nodes, fill their sender's share and no more", async () => {
  // The embedded database serves one node.
  const nodes = serverUrl ? [app, await capped()] : [app];
  const bytes = randomBytes(10 * megabyte);
  const send = (index) => post("/api/v1/files?name=scan.pdf", bytes, { by: "ana", to: nodes[index % nodes.length] });
  const answers = await Promise.all(times(50, send));
  await nodes[1]?.stop();
  const stored = answers.filter((answer) => answer.startsWith("201"));
  expect(stored).toHaveLength(20);
  expect(answers.filter((answer) => /^413 .*too-many-uploads/.test(answer))).toHaveLength(30);

  const { id, sha256 } = JSON.parse(stored[0].slice(4));
  const download = await fetch(`${app.url}/api/v1/files/${id}`, { headers: { authorization: basic("ana") } });
  const received = Buffer.from(await download.arrayBuffer());
  expect([received.equals(bytes), sha256]).toEqual([true, createHash("sha256").update(bytes).digest("hex")]);
});

test("strangers' server actions wait their turn, and senders who stall keep nobody waiting", async () => {
  const headers = actionHeaders("perform");
  const stalled = ["/inbox", "/api/v1/files?name=a", "/api/v1/processes"].flatMap((path) =>
    times(8, () => {
      const stated = { ...headers, authorization: basic("admin"), "content-length": 5 * megabyte };
      const call = request(app.url + path, { method: "POST", headers: stated }).on("error", () => {});
      call.write(Buffer.alloc(megabyte));
      return call;
    }),
  );
  await Promise.all(stalled.map((call) => once(call, "drain")));

  const perform = (size) => post("/inbox", JSON.stringify(["readPerson", "a".repeat(size)]), headers);
  for (const answer of await Promise.all(times(12, () => perform(900_000)))) expect(answer).toMatch("unauthenticated");
  expect(await perform(6 * megabyte)).toBe("413 The body can have at most 6 MB.");
  expect(await post("/api/v1/files?name=a", Buffer.alloc(megabyte))).toMatch(/^201/);
  for (const call of stalled) call.destroy();
});

test("a stranger's large server action is not read, and anyone's is held to the limits of JSON", async ({
  request: browser,
}) => {
  const maps = (count) => `["readPerson",[${"{},".repeat(count)}{}]]`;
  const inParts = (...parts) =>
    `${parts.map((part, name) => `--b\r\nContent-Disposition: form-data; name="${name}"\r\n\r\n${part}\r\n`).join("")}--b--\r\n`;
  const multipart = { "content-type": "multipart/form-data; boundary=b" };
  const perform = (body, headers) => post("/inbox", body, { ...actionHeaders("perform"), ...headers });

  expect(await perform(maps(2_000_000))).toMatch(/^200 .*unauthenticated/s);
  expect(await perform(inParts(maps(2_000_000)), multipart)).toMatch(/^200 .*unauthenticated/s);
  for (const name of ["setUp", "redeemPasswordLink"])
    expect(await post("/setup", maps(2_000_000), actionHeaders(name))).toMatch(/^200 .*refused/s);
  expect(await perform("[{")).toMatch(/^400 .*not JSON/);

  const { cookie } = await signInAt(browser, app.url, "admin");
  expect(await perform(maps(2_000_000), { cookie })).toMatch(/^400 .*250000 items/);
  expect(await perform(inParts(...times(9, () => maps(200_000))), { cookie, ...multipart })).toMatch(/^400 .*250000/);
  expect(await perform(inParts(...times(9000, () => "1")), { cookie, ...multipart })).toMatch(/^413 .*1100 parts/);
  expect(await perform(`["deleteGroup",{"id":"none"}${" ".repeat(megabyte)}]`, { cookie })).toMatch(
    /^200 .*not-found/s,
  );

  // A file's commas are no items.
  const withFile = new FormData();
  withFile.set("1", new Blob([",".repeat(megabyte)]));
  withFile.set("0", '["none",{"bytes":"$o1"}]');
  const { "next-action": action } = actionHeaders("perform");
  expect(await post("/inbox", withFile, { cookie, "next-action": action })).toMatch(/^200 .*no such action/s);
});

test("large models are refused by their cause, or published", async () => {
  const numbered = (count, name) => times(count, (index) => `${name}${index}="a"`).join(" ");
  for (const [model, answer] of [
    [withMarkup("<x:a/>".repeat(800_000)), /^400 .*at most 100000 XML elements/],
    [withMarkup('<x:a xmlns:y="a"/>'.repeat(6000), numbered(6000, "xmlns:n")), /^400 .*500 attributes and namespaces/],
    [withMarkup(`<x:a ${numbered(300_000, "a")}/>`), /^400 .*500 attributes and namespaces/],
    [withMarkup(`<x:a ${numbered(100, "a")}/>`.repeat(3000)), /^400 .*at most 250000 attributes/],
    [withMarkup('<x:a xmlns:y="a"/>'.repeat(99_000), numbered(480, "xmlns:n")), /^201/],
    [goingBack(600), /^201/],
  ])
    expect((await post("/api/v1/processes", model)).slice(0, 2000)).toMatch(answer);
});

test("data that grows in a loop is refused", async () => {
  for (const { model, key, variables, cause } of growing.filter(({ isLarge }) => isLarge)) {
    await app.ok("POST", "/processes", model);
    const typed = Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, { value }]));
    expect(
      await post(`/engine-rest/process-definition/key/${key}/start`, JSON.stringify({ variables: typed })),
    ).toMatch(cause);
  }
});
