import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { createContext } from "../../../server/boot/context.ts";
import { settleTimeZone } from "../../../server/sign-in/time-zone.ts";
import { onEachDatabase } from "../../support/databases.js";

onEachDatabase((database) => {
  beforeEach(() => database.sql`delete from installation`);

  /** The zone that a node counts in, once it has started on a machine in `machine`. */
  async function startOn(machine, fixedTimeZone) {
    vi.stubEnv("TZ", machine);
    onTestFinished(() => void vi.unstubAllEnvs());
    const context = createContext({ database, secret: "a secret for tests", fixedTimeZone });
    await settleTimeZone(context);
    context.live.close();
    return context.settings.timeZone;
  }

  test("a new installation keeps its first machine's zone, until the operator names another", async () => {
    expect(await startOn("Asia/Shanghai")).toBe("Asia/Shanghai");
    expect(await startOn("Europe/Berlin")).toBe("Asia/Shanghai");
    expect(await startOn("Asia/Shanghai", "Asia/Tokyo")).toBe("Asia/Tokyo");
    expect(await startOn("Asia/Shanghai")).toBe("Asia/Tokyo");
    expect(await database.sql`select action from audit_entry`).toMatchObject([{ action: "server.time-zone-changed" }]);
  });

  test("one from before zones were stored stays in UTC", async () => {
    await database.sql`insert into person (id, name) values ('ana', 'Ana')`;
    expect(await startOn("Asia/Shanghai")).toBe("UTC");
  });
});
