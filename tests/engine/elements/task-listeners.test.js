import { expect, test } from "vitest";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import {
  element,
  extensions,
  inCamunda,
  straight,
  taskListener,
  timeCycle,
  timeDuration,
  userTask,
} from "../../support/models.js";
import { useOffice } from "../../support/office.js";

const timeout = (expression, timer) => element("camunda:taskListener", { event: "timeout", expression }, timer);
const tallying = (name) => `\${task.setVariable('${name}', ${name} + 1)}`;
const reviewed = (...listeners) =>
  inCamunda(straight("reviewed", userTask("review", "ana", {}, extensions(listeners))));

onDatabase((database) => {
  const clock = movableClock();
  const office = useOffice(database, { clock });
  async function wait(duration) {
    clock.move(duration);
    await office.engine.runDueJobs();
  }

  test("a timeout listener can hand the task to someone else, which the history shows", async () => {
    const request = await office.start(reviewed(timeout("${task.setAssignee('boss')}", timeDuration("PT2H"))));
    await wait("PT1H");
    expect(await request.open()).toEqual(["review: ana"]);
    await wait("PT1H");
    expect(await request.open()).toEqual(["review: boss"]);
    expect(await request.events("task-transferred")).toMatchObject([{ from: "ana", to: "boss" }]);
  });

  test("one with a cycle repeats until the task is done", async () => {
    const request = await office.start(reviewed(timeout(tallying("nudges"), timeCycle("R/PT1H"))), { nudges: 0 });
    await wait("PT1H");
    await wait("PT1H");
    await request.complete("ana");
    await wait("PT1H");
    expect(await request.variables()).toMatchObject({ nudges: 2n });
  });

  test("an update listener hears a transfer and an edit, but not the creation or the completion", async () => {
    const request = await office.start(reviewed(taskListener("update", tallying("updates"))), { updates: 0 });
    await request.transfer("ana", "ben");
    await office.integration.editTask({ taskId: await request.taskOf("ben"), actor: { id: "ben" }, priority: 80 });
    await request.complete("ben");
    expect(await request.variables()).toMatchObject({ updates: 2n });
  });
});
