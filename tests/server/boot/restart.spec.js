import { expect, test } from "@playwright/test";
import { addPeople, initializedFolder, startApp } from "../../support/app.js";
import { committee, policy } from "../../support/models.js";
import { password } from "../../support/passwords.js";

test("killed in mid-vote, the embedded database keeps every acknowledged vote, and the request goes on", async () => {
  const settings = { COUNTERSIGN_DATA_DIR: initializedFolder() };
  const users = ["ana", "ben", "cy", "di"];
  let app = await startApp(settings);
  try {
    await addPeople(
      app,
      users.map((id) => ({ id })),
    );
    await app.ok("POST", "/processes", committee("budget", policy("all-pass")));
    const requests = [];
    while (requests.length < 25)
      requests.push(await app.ok("POST", "/requests", { process: "budget", variables: { users } }));
    await expect(startApp(settings)).rejects.toThrow("is in use by another Countersign");

    const tasks = requests.flatMap((request) => request.tasks);
    const vote = (task) =>
      app.call(task.assignee, "POST", `/tasks/${task.id}/approve`, {}, { "idempotency-key": task.id });
    const acknowledged = [];
    await Promise.allSettled(
      users.map(async (user) => {
        for (const task of tasks.filter(({ assignee }) => assignee === user)) {
          if ((await vote(task)).status === 200) acknowledged.push(task.id);
          if (acknowledged.length === 30) await app.stop("SIGKILL");
        }
      }),
    );
    expect(acknowledged.length).toBeGreaterThanOrEqual(30);
    expect(acknowledged.length).toBeLessThan(tasks.length);

    app = await startApp(settings);
    const read = () => Promise.all(requests.map(({ id }) => app.ok("GET", `/requests/${id}`)));
    const stored = (await read()).flatMap((request) => request.tasks).filter(({ state }) => state === "approved");
    expect(stored.map(({ id }) => id)).toEqual(expect.arrayContaining(acknowledged));

    // Whether or not a vote got through before the kill, repeating it with its key counts it once.
    for (const task of tasks) expect((await vote(task)).status).toBe(200);
    for (const request of await read()) {
      expect(request.tasks.map(({ step, state }) => `${step} ${state}`)).toEqual([
        ...Array(4).fill("vote approved"),
        "pay open",
      ]);
    }
    expect(app.output()).not.toContain(password);
    expect(await app.stop()).toBe(0);
  } finally {
    await app.stop("SIGKILL");
  }
});
