import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { dataFolder, startApp } from "../../support/app.js";
import { countersign } from "../../support/command.js";
import { committee, policy, serviceTask, straight, userTask } from "../../support/models.js";
import { password } from "../../support/passwords.js";
import { findPostgres, startPostgres } from "../../support/postgres.js";
import { canRun } from "../../support/requirements.js";
import { fixtures, packed } from "../../upgrade/fixtures.js";

const saying = (text) => expect.stringContaining(text);

test("help and the version succeed, and a wrong command line exits with 2", async () => {
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await countersign(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
  expect(await countersign(["--help"])).toMatchObject({ code: 0, stdout: saying("reset-password USER") });
  expect(await countersign(["restore", "-h"])).toMatchObject({ code: 0, stdout: saying("--check") });
  for (const [args, message] of [
    [[], "Usage: countersign <command>"],
    [["constructor"], 'There is no command "constructor"'],
    [["backup"], "FILE is missing"],
    [["start", "--port=1"], "Unknown option '--port'"],
    [["reset-password", "admin", "hunter2hunter2"], "takes one USER"],
  ]) {
    const result = await countersign(args);
    expect(result).toEqual({ code: 2, stdout: "", stderr: saying(message) });
    expect(result.stderr).not.toContain("hunter2");
  }
});

test("check reports on every file, and fails on an error, or on a warning if it is strict", async () => {
  const folder = dataFolder();
  const write = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const model = committee("budget", policy("all-pass"));
  const notepad = write("utf16.bpmn", Buffer.from(`\uFEFF${model.replace("UTF-8", "UTF-16")}`, "utf16le"));
  const unbound = write("java.bpmn", straight("java", serviceTask("book", "com.example.Book")));
  const drawn = write("drawn.bpmn", straight({ id: "drawn", isExecutable: false }, userTask("look", "ana")));
  const broken = write("broken.bpmn", model.replace('targetRef="pay"', 'targetRef="nowhere"'));

  const passing = await countersign(["check", notepad, unbound, drawn]);
  expect(passing.code).toBe(0);
  expect(passing.stdout).toContain(`${notepad}: no findings`);
  expect(passing.stdout).toMatch(/java.bpmn: note: .*com.example.Book/);
  expect(passing.stdout).toMatch(/drawn.bpmn: warning: Line \d+.*\[not-executable\]/);
  expect((await countersign(["check", "--strict", drawn])).code).toBe(1);
  const failing = await countersign(["check", "--json", "missing.bpmn", broken]);
  expect(failing.code).toBe(1);
  expect(JSON.parse(failing.stdout)).toMatchObject([
    { file: "missing.bpmn", error: saying("no such file") },
    { file: broken, findings: [{ rule: "broken-reference", severity: "error", elementId: "vote-pay" }] },
  ]);
});

async function verifying(app) {
  await app.ok("POST", "/processes", committee("audited", policy("all-pass")));
  const { id, tasks } = await app.ok("POST", "/requests", { process: "audited", variables: { users: ["cy"] } });
  await app.call("cy", "POST", `/tasks/${tasks[0].id}/reject`, { comment: "不同意" });
  const pack = await app.ok("GET", `/requests/${id}/audit-pack`);
  const key = `--key=${(await app.ok("GET", "/evidence-key")).key}`;
  const verify = (content, ...options) => {
    const file = join(dataFolder(), "pack.json");
    writeFileSync(file, content);
    return countersign(["verify", file, ...options]);
  };
  const text = JSON.stringify(pack);
  expect(
    await Promise.all([
      // As Windows PowerShell saves a download.
      verify(Buffer.from(`\uFEFF${text}`, "utf16le"), key),
      verify(text),
      verify(text, "--key=another"),
      verify(text.replace("不同意", "同意"), key),
      verify(JSON.stringify({ ...pack, status: "approved" }), key),
    ]),
  ).toMatchObject([
    { code: 0, stdout: expect.stringMatching(/0 for and 1 against of 1, rejected.\nVerified.\n$/) },
    { code: 1, stdout: saying("NOT VERIFIED: It is consistent, but anyone") },
    { code: 1, stdout: saying("which you did not name") },
    { code: 1, stdout: expect.stringMatching(/^FAILED: Event \d+ was edited/) },
    { code: 1, stderr: saying('"status"') },
  ]);
}

test("data that is restored, moved to a server and given a new admin password goes on under a worker and a web node", async () => {
  test.skip(!canRun("a PostgreSQL server", findPostgres()));
  const server = await startPostgres();
  const nodes = [];
  try {
    const embedded = { COUNTERSIGN_DATA_DIR: dataFolder() };
    const restored = await countersign(["restore", packed(fixtures[0], dataFolder())], embedded);
    expect(restored).toMatchObject({ code: 0, stdout: saying("Restored"), stderr: saying("rows (100%)") });
    const settings = { ...embedded, DATABASE_URL: server.url, COUNTERSIGN_WORKER: "off" };
    expect(await countersign(["move"], settings)).toMatchObject({ code: 0, stdout: saying("Moved") });
    await expect(startApp(embedded)).rejects.toThrow("was moved to a server");

    const web = await startApp(settings);
    nodes.push(web);
    await verifying(web);
    const asAdmin = async (given) =>
      (await fetch(`${web.url}/api/v1/me`, { headers: { authorization: `Basic ${btoa(`admin:${given}`)}` } })).status;
    await Promise.all(Array.from({ length: 10 }, (_, index) => asAdmin(`guess ${index}`)));
    expect(await asAdmin(password)).toBe(401);
    const reset = (id, input) => countersign(["reset-password", id], settings, { input });
    expect(await reset("root", "")).toMatchObject({ code: 1, stderr: saying("Admins: admin.") });
    expect(await reset("admin", "short\n")).toMatchObject({ code: 1, stderr: saying("at least 8") });
    expect(await reset("admin", "\uFEFF a new password \r\n")).toMatchObject({ code: 0 });
    expect([await asAdmin(password), await asAdmin(" a new password ")]).toEqual([401, 200]);

    expect(await countersign(["worker"], { DATABASE_URL: server.url })).toMatchObject({
      code: 1,
      stderr: saying("COUNTERSIGN_SECRET: is needed"),
    });
    const token = "a-token-that-opens-the-metrics-only";
    const more = {
      COUNTERSIGN_METRICS_TOKEN: token,
      COUNTERSIGN_COLOUR: "red",
      COUNTERSIGN_URL: "https://approvals.test",
    };
    const worker = await startApp({ ...settings, ...more }, ["worker"]);
    nodes.push(worker);
    const get = (path) => fetch(worker.url + path, { headers: { authorization: `Bearer ${token}` } });
    const metrics = async () => (await get("/api/metrics")).text();
    const statuses = ["/api/health", "/inbox", "/api/v1/inbox"].map(async (path) => (await get(path)).status);
    expect(await Promise.all(statuses)).toEqual([200, 404, 404]);
    expect((await get("/api/health")).headers.get("strict-transport-security")).toBe("max-age=31536000");
    const notices = async () => (await web.call("ben", "GET", "/notifications")).body.items.length;
    await expect.poll(notices).toBeGreaterThan(0);
    await expect.poll(metrics).toContain("countersign_deliveries_due 0");

    const file = join(dataFolder(), "backup.gz");
    expect(await countersign(["backup", file], settings)).toMatchObject({
      code: 0,
      stdout: saying("does not hold the secret"),
    });
    expect(await countersign(["restore", "--check", file])).toMatchObject({ code: 0, stdout: saying("is whole") });

    expect((await fetch(`${web.url}/sign-in`)).status).toBe(200);
    expect(await web.stop()).toBe(0);
    expect(web.output().match(/^[^{\n].*/gm)).toEqual([saying("is running at")]);
    await server.stop();
    server.stop = () => {};
    expect(await metrics()).toMatch(/process_resident_memory_bytes \d.*countersign_database_up 0\n$/s);
    expect(await worker.stop()).toBe(0);
    const lines = worker.output().trim().split("\n");
    const log = lines.filter((line) => !line.includes("is running at")).map((line) => JSON.parse(line));
    expect(log.filter(({ err }) => !err)).toMatchObject([
      { level: 40, msg: saying("COUNTERSIGN_COLOUR") },
      { msg: "Started", role: "worker", database: "server" },
      { msg: "Stopping", signal: "SIGTERM" },
      { msg: "Stopped" },
    ]);
    expect(worker.output()).not.toContain(token);
  } finally {
    await Promise.all(nodes.map((node) => node.stop()));
    await server.stop();
  }
});
