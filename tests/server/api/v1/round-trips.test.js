import { afterAll, beforeAll, expect, test } from "vitest";
import { countingProxy } from "../../../../bench/support/counting-proxy.ts";
import { serverPool } from "../../../../server/platform/database/pool.ts";
import { useApi } from "../../../support/api.js";
import { onPostgres } from "../../../support/databases.js";
import { committee, policy } from "../../../support/models.js";

onPostgres((database) => {
  const counted = { embedded: false };
  let proxy;
  beforeAll(async () => {
    proxy = await countingProxy(database.url);
    counted.sql = serverPool(proxy.url);
  });
  afterAll(async () => {
    await counted.sql.end();
    await proxy.close();
  });
  const api = useApi(counted, { ana: {} });

  // The node remembers the small request, and reads the wide one under its lock.
  test.each([
    [5, 2],
    [300, 3],
  ])("among %i seats, a vote that does not decide takes %i round trips", async (seats, trips) => {
    // Live updates go out on a timer of their own, which would be counted too.
    api.context.live.close();
    const process = await api.publish(committee("budget", policy("percentage", { share: "60%" })));
    const users = ["ana", ...Array.from({ length: seats - 1 }, (_, index) => `member${index}`)];
    async function tripsOfVote() {
      const request = await api.start(process, { users });
      const before = proxy.trips();
      const { body } = await api.post("ana", `${request.task("ana")}/approve`, {}, { "idempotency-key": request.id });
      expect(body).toMatchObject({ state: "approved", requestStatus: "running" });
      return proxy.trips() - before;
    }
    // The first also checks the password against its hash, and prepares the statements.
    await tripsOfVote();
    expect(await tripsOfVote()).toBe(trips);
  });
});
