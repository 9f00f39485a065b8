import { expect, test } from "vitest";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { element, straight, userTask } from "../../support/models.js";
import { useOffice } from "../../support/office.js";

onDatabase((database) => {
  const clock = movableClock();
  const office = useOffice(database, { clock });

  test("a request passes a job, a timer and an outside worker on its way to the clerk", async () => {
    const total = {
      id: "total",
      "flowable:async": true,
      "flowable:expression": "${price * 2}",
      "flowable:resultVariable": "total",
    };
    const hour = element("timerEventDefinition", {}, element("timeDuration", {}, "PT1H"));
    const book = element("serviceTask", { id: "book", "flowable:type": "external-worker", "flowable:topic": "ledger" });
    const model = straight(
      "order",
      element("serviceTask", total),
      element("intermediateCatchEvent", { id: "wait" }, hour),
      book,
      userTask("pay", "clerk"),
    );
    const order = await office.start(model, { price: 21 });
    const fetch = () =>
      office.externalTasks.fetchAndLock({ workerId: "w", most: 5, topics: [{ topic: "ledger", lockMs: 1000 }] });

    expect(await order.variables()).not.toHaveProperty("total");
    expect(await office.engine.runDueJobs()).toBe(1);
    expect(await fetch()).toEqual([]);
    clock.move("PT1H");
    expect(await office.engine.runDueJobs()).toBe(1);
    const [task] = await fetch();
    expect(task.variables.get("total")).toEqual({ type: "Long", value: 42n });
    await office.externalTasks.complete({ id: task.id, workerId: "w" });
    expect(await order.open()).toEqual(["pay: clerk"]);
  });
});
