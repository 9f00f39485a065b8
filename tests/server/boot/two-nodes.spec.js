import { setTimeout } from "node:timers/promises";
import { expect, test } from "@playwright/test";
import postgres from "postgres";
import { addPeople, serverUrl, signInAt, startApp } from "../../support/app.js";
import { countersign } from "../../support/command.js";
import { committee, policy } from "../../support/models.js";
import { password } from "../../support/passwords.js";
import { createDatabase } from "../../support/postgres.js";

test.skip(!serverUrl, "It needs a PostgreSQL server.");

const users = Array.from({ length: 20 }, (_, index) => `voter${index}`);
let nodes;
let sql;
let settings;

test.beforeAll(async () => {
  settings = {
    DATABASE_URL: await createDatabase(serverUrl),
    COUNTERSIGN_SECRET: "the secret that both nodes share in this test",
  };
  // Together, so that they also race to migrate and to create the admin.
  nodes = await Promise.all([startApp(settings), startApp(settings)]);
  sql = postgres(settings.DATABASE_URL);
  await addPeople(
    nodes[0],
    users.map((id) => ({ id })),
  );
  await nodes[0].ok("POST", "/processes", committee("everyone", policy("all-pass")));
  await nodes[1].ok("POST", "/processes", committee("most", policy("percentage", { share: "60%" })));
});

test.afterAll(async () => {
  await Promise.all([sql?.end(), ...(nodes ?? []).map((node) => node.stop())]);
});

for (const [process, needed] of [
  ["everyone", 20],
  ["most", 12],
]) {
  test(`20 people vote at once, each through both nodes, where ${needed} are needed`, async () => {
    for (let round = 0; round < 5; round++) {
      const { id, tasks } = await nodes[0].ok("POST", "/requests", { process, variables: { users } });
      const vote = async (node, task) => ({
        task,
        ...(await node.call(task.assignee, "POST", `/tasks/${task.id}/approve`)),
      });
      const answers = await Promise.all(tasks.flatMap((task) => nodes.map((node) => vote(node, task))));

      const counted = answers
        .filter(({ status }) => status === 200)
        .map(({ task }) => task.assignee)
        .sort();
      const refusals = answers
        .filter(({ status }) => status !== 200)
        .map(({ status, body }) => `${status} ${body.code}`);
      expect(new Set(counted).size).toBe(needed);
      expect(refusals).toEqual(Array(40 - needed).fill("409 task-closed"));

      const after = (await nodes[1].ok("GET", `/requests/${id}`)).tasks;
      expect(
        after
          .filter(({ state }) => state === "approved")
          .map(({ assignee }) => assignee)
          .sort(),
      ).toEqual(counted);
      expect(after.filter(({ state }) => state === "not-needed")).toHaveLength(20 - needed);
      expect(after.filter(({ state }) => state === "open").map(({ step }) => step)).toEqual(["pay"]);
      const events =
        await sql`select text::json->>'actor' as actor from event where root_id = ${id} and type = 'task-decided'`;
      expect(events.map(({ actor }) => actor).sort()).toEqual(counted);
    }
  });
}

/** Signs in on the first node, and listens for live updates on the second. */
async function listening(request, id) {
  const { csrfToken, cookie } = await signInAt(request, nodes[0].url, id);
  const stream = await fetch(`${nodes[1].url}/api/live`, { headers: { cookie } });
  const texts = stream.body.pipeThrough(new TextDecoderStream());
  async function nextEvent() {
    let heard = "";
    for await (const text of texts.values({ preventCancel: true })) {
      heard += text;
      if (heard.includes("data:")) break;
    }
    return heard;
  }
  return { csrfToken, cookie, nextEvent };
}

test("an open page hears nothing more once its person has a new password", async ({ request }) => {
  await addPeople(nodes[0], [{ id: "leaver" }]);
  const { nextEvent } = await listening(request, "leaver");
  await nextEvent();
  await nodes[0].ok("PATCH", "/users/leaver", { password });
  await nodes[0].ok("POST", "/requests", { process: "most", variables: { users: ["leaver"] } });
  expect(await nextEvent()).not.toContain("data:");
});

test("an open page is told of a stream of changes once a second", async ({ request }) => {
  await addPeople(nodes[0], [{ id: "watcher" }]);
  const began = performance.now();
  const { nextEvent } = await listening(request, "watcher");
  let told = 0;
  const hearing = (async () => {
    for (let heard = await nextEvent(); heard; heard = await nextEvent()) told += heard.split("data:").length - 1;
  })();
  for (let count = 0; count < 12; count++) {
    await nodes[0].ok("POST", "/requests", { process: "most", variables: { users: ["watcher"] } });
    await setTimeout(110);
  }
  await nodes[0].ok("PATCH", "/users/watcher", { password });
  await nodes[0].ok("POST", "/requests", { process: "most", variables: { users: ["watcher"] } });
  await hearing;
  expect(told).toBeGreaterThan(0);
  expect(told).toBeLessThanOrEqual(1 + (performance.now() - began) / 1000);
});

test("a page open on one node hears of a vote cast on the other, until a sign-out there ends every copy of its cookie", async ({
  request,
}) => {
  const { csrfToken, cookie, nextEvent } = await listening(request, "voter1");
  expect((await fetch(`${nodes[1].url}/api/live`)).status).toBe(401);
  // A connection that does not say when its page was read is told of a change at once.
  expect(await nextEvent()).toContain("data: changed");
  await nodes[0].ok("POST", "/requests", { process: "most", variables: { users } });
  expect(await nextEvent()).toContain("data: changed");

  const session = () => fetch(`${nodes[1].url}/api/auth/session`, { headers: { cookie } });
  expect((await session()).headers.getSetCookie()).toEqual([]);
  await request.post(`${nodes[0].url}/api/auth/signout`, { form: { csrfToken, json: "true" } });
  expect((await fetch(`${nodes[1].url}/api/live`, { headers: { cookie } })).status).toBe(401);
  expect(await (await session()).json()).toEqual({});
  // It has ended once it has nothing more to say.
  while (await nextEvent());
});

test("the product hashes a password at a cost that OWASP lists", async () => {
  const [{ hash }] = await sql`select password_hash as hash from person where id = 'admin'`;
  expect(hash).toMatch(/^scrypt\$32768\$8\$3\$/);
});

test("a node with another secret is refused, and a change of the secret stops those that were left running", async () => {
  const other = { ...settings, COUNTERSIGN_SECRET: "another secret, which the operator means to use" };
  await expect(startApp(other)).rejects.toThrow("COUNTERSIGN_SECRET is not this database's secret");
  const changed = await countersign(["change-secret"], other, { input: `${settings.COUNTERSIGN_SECRET}\n` });
  expect(changed).toMatchObject({ code: 0, stdout: expect.stringContaining("older seals stay valid") });
  for (const node of nodes) await expect.poll(node.output).toContain('"Stopped"');
});
