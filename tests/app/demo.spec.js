// One visit to one demo, which is slow to set up. Each test finds it as the one before left it.

import { expect, test } from "@playwright/test";
import words from "../../messages/en/index.ts";
import { component, scriptTask, withFlowSettings } from "../server/logic-flows/models.js";
import { initializedFolder, startApp } from "../support/app.js";
import { straight } from "../support/models.js";
import { fromReadme } from "../support/readme.js";
import { expectAccessible } from "./accessibility.js";
import { compileScriptsOnce } from "./compiled-once.js";
import { missingDatabase, tour } from "./demo-tour.js";
import { button, card, confirm, decide, more, open, opening, openProcess } from "./fixtures.js";

test.describe.configure({ mode: "serial" });

let settings;
let app;
let page;
const errors = [];

test.beforeAll(async ({ browser }) => {
  settings = {
    ...(await missingDatabase()),
    COUNTERSIGN_DATA_DIR: initializedFolder("demo-en"),
    COUNTERSIGN_OPEN_ENGINE_REST: "on",
  };
  app = await startApp(settings, ["demo"]);
  page = await (await browser.newContext({ baseURL: app.url, reducedMotion: "reduce" })).newPage();
  await compileScriptsOnce(page);
  page.on("pageerror", (error) => errors.push(error.message));
});
test.afterAll(async () => {
  await app.stop("SIGKILL");
  await page.context().close();
  expect(errors).toEqual([]);
});

async function become(name) {
  await page.goto("/sign-in");
  await opening(page, () => page.getByRole("button", { name }).click());
}

const rest = (path, options) => fetch(`${app.url}/engine-rest${path}`, options);

/** Publishes it, and opens its page. */
async function publish(name, xml) {
  const body = new FormData();
  body.set("model", new Blob([xml]), "flow.bpmn");
  expect((await rest("/deployment/create", { method: "POST", body })).status).toBe(200);
  await open(page, "/processes");
  await page.getByRole("link", { name, exact: true }).click();
}

async function run(variables) {
  const input = page.getByLabel("Variables, as JSON");
  await expect(button(page, "Run")).toBeVisible();
  if (!(await input.isVisible())) await page.getByText("Other variables").click();
  await input.fill(variables);
  await button(page, "Run").click();
}

test("every page of the demo is accessible and fits: en, 1360 px, light", async ({ browser }) => {
  const viewport = { width: 1360, height: 900 };
  await tour(browser, app, {
    lang: "en",
    words,
    viewport,
    colorScheme: "light",
    cfo: "Helen Lin",
    admin: "Ada Moreno",
  });
});

test("the demo's Purchase opens in the builder with no finding", async () => {
  await become("Ada Moreno");
  await openProcess(page, "Purchase");
  await button(page, "Edit").click();
  await expect(button(page, "No findings")).toBeVisible();
  await expect(page.getByText("If Amount is at least")).toContainText("Budget left afterwards is less than CN¥0.00");
});

test("with the demo's service down the vote stands, and the call is retried with the same key", async () => {
  const [service] = /(?<=ordering service is at )\S+/.exec(app.output());
  const calls = async () => (await (await fetch(service)).json()).calls.filter(({ body }) => body.includes("Oscillo"));
  await fetch(`${service}/down`, { method: "POST" });

  await become("Helen Lin");
  await page.getByRole("link", { name: /Oscilloscopes/ }).click();
  await expect(card(page, "Details")).toContainText(/Budget left afterwards\s*CN¥435,400/);
  await expect(page.getByRole("link", { name: "Components" })).toBeHidden();
  await decide(page, "Approve");
  await expect.poll(calls).toMatchObject([{ status: 503, key: expect.any(String) }]);

  await become("Ada Moreno");
  await open(page, "/requests?search=Oscilloscopes");
  await page.getByRole("table").getByRole("link").click();
  await expect(card(page, "Purchase committee")).toContainText("Accepted");
  const requestId = page.url().split("/").at(-1);
  await page.getByRole("link", { name: "Components" }).click();
  const lines = page.getByRole("main").getByRole("listitem");
  await expect(lines).toContainText([
    /Check the budget.*Done/,
    /Write to the ledger.*Done.*64800/,
    /ordering.*Failed.*503/,
  ]);
  await expectAccessible(page);

  await fetch(`${service}/up`, { method: "POST" });
  // In place of waiting for the next attempt.
  for (const { id } of await (await rest(`/job?processInstanceId=${requestId}`)).json())
    await rest(`/job/${id}/execute`, { method: "POST" });
  await expect.poll(async () => (await calls()).at(-1).status).toBe(201);
  expect(new Set((await calls()).map(({ key }) => key)).size).toBe(1);
  const tasks = async () => (await rest(`/task?processInstanceId=${requestId}`)).json();
  await expect.poll(tasks).toMatchObject([{ name: "Place the order" }]);
});

test("an admin runs a flow on the demo's ledger, sees why one fails, and schedules it", async () => {
  const booked = component(
    "booked",
    {
      type: "sql",
      dataSource: "finance",
      statement: "select count(*)::int as rows, sum(amount) from ledger where item like ${item}",
      outputs: { rows: "${result.row.rows}", sum: "${result.row.sum}" },
    },
    { name: "Add up the ledger" },
  );
  const half = scriptTask("half", "def half = sum / rows / 2", { scriptFormat: "groovy", name: "Halve" });
  await publish(
    "Booked",
    withFlowSettings(straight({ id: "booked-sum", name: "Booked" }, booked, half), { outputs: ["rows", "half"] }),
  );

  await page.getByLabel("What stands in for script:half").selectOption("A script in JavaScript");
  await expect(page.getByText("def half = sum / rows / 2")).toBeVisible();
  await page
    .getByLabel("JavaScript", { exact: true })
    .fill("if (!rows) throw new Error('Nothing is booked');\nexecution.setVariable('half', sum.divide(2))");
  await button(page, "Publish version 2").click();
  await expect(page.getByText("Version 2 is published")).toBeVisible();
  await more(page, "Runs and schedules");

  await run("{item: 1}");
  await expect(page.getByText("Write one JSON object")).toBeVisible();
  await run('{"item": "Typewriter"}');
  await expect(card(page, "Run it now")).toContainText(
    /Add up the ledger.*Done.*Halve.*Failed.*line 1: Nothing is booked/,
  );
  // One row, though the call after it took two attempts.
  await run('{"item": "Oscilloscopes%"}');
  await expect(card(page, "Run it now").getByRole("definition")).toHaveText(["1", "32400"]);
  await expect(card(page, "Runs").getByRole("link")).toHaveCount(1);

  await button(page, "Add a schedule").click();
  await page.getByLabel("Repeats").selectOption("Every Monday");
  await page.getByLabel("At", { exact: true }).fill("07:30");
  await page.getByRole("dialog").getByLabel("Item").fill("Oscilloscopes%");
  await expect(page.getByRole("dialog")).toContainText(/Next, in the time zone .*7:30/);
  await confirm(page, "Add");
  await expect(card(page, "Schedules and events")).toContainText("Every Monday at 07:30");
  await expectAccessible(page);
  await button(page, "Remove: Every Monday at 07:30").click();
  await confirm(page, "Remove");
  await expect(page.getByText("No schedule or event starts it.")).toBeVisible();
});

test("a slow statement on the demo's data source ends at its limit, and the source comes back", async () => {
  const statement = "select count(*) from generate_series(1, ${size}::bigint) a, generate_series(1, ${size}::bigint) b";
  const counting = { type: "sql", dataSource: "finance", statement, outputs: { count: "${result.row.count}" } };
  const named = (name, more) =>
    straight({ id: name.toLowerCase(), name }, component("count", { ...counting, ...more }));
  await publish("Slow", named("Slow", { timeoutMs: 300 }));
  await more(page, "Runs and schedules");
  await run('{"size": 1000000}');
  await expect(card(page, "Run it now")).toContainText("It failed with the code timeout");
  await publish("Quick", withFlowSettings(named("Quick"), { outputs: ["count", "size"] }));
  await more(page, "Runs and schedules");
  await run('{"size": 3}');
  await expect(card(page, "Run it now").getByRole("definition")).toHaveText(["9", "3"]);
});

test("`npm run demo` goes on where the demo was stopped, and SIGTERM stops it", async () => {
  await page.close();
  expect(await app.stop("SIGTERM")).toBe(0);
  app = await startApp(settings, [], fromReadme("npm run demo"));
  expect(await (await rest("/process-definition?name=Quick")).json()).toHaveLength(1);
  expect(await app.stop("SIGTERM")).toBe(0);
});
