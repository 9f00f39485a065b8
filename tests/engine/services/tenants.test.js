import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import { straight, userTask } from "../../support/models.js";
import { refusalOf, useOffice } from "../../support/office.js";

onDatabase((database) => {
  const office = useOffice(database);

  test("each tenant has its own versions of a key, and a start finds only its own tenant's latest", async () => {
    const deploy = async (tenant, assignee) =>
      (await office.deploy(straight("leave", userTask("check", assignee)), { tenant })).processes[0].version;
    expect([await deploy("east", "old"), await deploy("east", "ana"), await deploy("west", "ben")]).toEqual([1, 2, 1]);

    const begin = (call) => office.engine.start({ process: "leave", ...call });
    expect((await begin({ tenant: "east" })).tasks).toMatchObject([{ assignee: "ana" }]);
    expect((await begin({ actor: { id: "wes", tenant: "west" } })).tasks).toMatchObject([{ assignee: "ben" }]);
    for (const call of [{}, { tenant: "north" }, { tenant: "east", actor: { id: "wes", tenant: "west" } }]) {
      expect(await refusalOf(begin(call))).toMatchObject({ code: "not-found" });
    }
  });

  test("another tenant's request does not exist, even to its assignee's namesake", async () => {
    const request = await office.start(straight("trip", userTask("check", "ana")), {}, { tenant: "east" });
    for (const tenant of ["west", ""]) {
      const actor = { id: "ana", tenant, mayOverride: true };
      expect(await refusalOf(request.complete(actor))).toMatchObject({ code: "not-found" });
      expect(await refusalOf(office.engine.cancel({ requestId: request.id, actor }))).toMatchObject({
        code: "not-found",
      });
    }
    expect(await request.complete({ id: "ana", tenant: "east" })).toMatchObject({ state: "completed" });
  });
});
