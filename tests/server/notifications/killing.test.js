import { beforeAll, expect, test } from "vitest";
import { claim } from "../../../server/notifications/queue.ts";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { usePost } from "./support.js";

onDatabase((database) => {
  const api = usePost(database, { ana: {} });
  const failures = async () => (await api.get("admin", "/failed-deliveries")).body.items;
  beforeAll(() => api.publish(m.committee("budget", m.policy("all-pass"))));

  /** A node begins the call, and is never heard of again: its lease ends while the receiver keeps it waiting. */
  function abandonCall() {
    return new Promise((abandoned) => {
      api.receiver.answer = () => new Promise(() => abandoned());
      const courier = api.courier({}, { clock: { now: api.clock.now, alarm: () => () => {} } });
      courier.deliverDue().catch(() => {});
    }).then(() => api.clock.move("PT15S"));
  }

  test("a call that three nodes did not outlive is given up with that cause, and a retry makes it", async () => {
    const { body } = await api.post("admin", "/webhooks", { url: api.receiver.url, events: ["request.ended"] });
    await api.post("admin", `/webhooks/${body.id}/test`);
    for (let count = 0; count < 3; count++) await abandonCall();
    api.receiver.answer = () => 204;
    await api.deliver();
    expect(api.receiver.take()).toHaveLength(3);
    const [failure] = await failures();
    expect(failure).toMatchObject({ error: expect.stringContaining("ended with no outcome"), nextAttemptAt: null });

    await api.post("admin", `/failed-deliveries/${failure.id}/retry`);
    await api.deliver();
    expect([api.receiver.take().length, await failures()]).toEqual([1, []]);
  });

  test("a claim that its node never begins counts once, however often that happens", async () => {
    await api.start("budget", { users: ["ana"] });
    for (let count = 0; count < 5; count++) {
      expect(await claim(database.sql, { closed: [], inHand: [] }, api.clock.now(), 1000)).toHaveLength(1);
      api.clock.move("PT1S");
    }
    expect(await api.told()).toEqual(["ana assigned"]);
  });
});
