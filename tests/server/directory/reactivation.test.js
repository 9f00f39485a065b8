import { expect, test } from "vitest";
import { password, problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { useDirectory } from "./support.js";

onDatabase((database) => {
  const admin = { roles: ["admin"], groups: ["legal"] };
  const api = useDirectory(database, { ana: admin, ben: admin, cy: admin, di: admin, ed: {} });
  const lastMonth = (id) => `id,role,active\n${id},admin,yes`;
  const statusOf = async (id) => (await api.tryPassword(id, password)).status;

  test("last month's file brings nobody back", async () => {
    await api.ok("POST", "/users/ana/deactivate");
    const summary = await api.ok("POST", "/users/import", lastMonth("ana"));
    expect([await statusOf("ana"), (await api.user("ana")).active]).toEqual([401, false]);
    expect(summary).toMatchObject({ changes: [], returning: [{ id: "ana", isConfirmed: false }] });
  });

  test.each([
    ["ben", "by itself", () => api.ok("POST", "/users/ben/reactivate")],
    ["cy", "in an import", () => api.ok("POST", "/users/import?reactivate=cy", lastMonth("cy"))],
  ])("%s, confirmed %s, comes back with neither role nor password, nor a process", async (id, _, bringBack) => {
    const key = await api.publish(committee(id, policy("all-pass")), { admins: [id, "ed"] });
    await api.ok("POST", `/users/${id}/deactivate`);
    await bringBack();
    expect(await api.user(id)).toMatchObject({ active: true, roles: ["member"], groups: ["legal"] });
    expect(await statusOf(id)).toBe(401);
    expect((await api.context.prisma.process.findFirst({ where: { key } })).admins).toEqual(["ed"]);
  });

  test("someone who is active loses nothing by it, and a leaver is given nothing that it would take away", async () => {
    await api.ok("POST", "/users/di/reactivate");
    await api.ok("POST", "/users/import?reactivate=di", lastMonth("di"));
    expect([await statusOf("di"), (await api.user("di")).roles]).toEqual([200, ["admin"]]);
    await api.ok("POST", "/users/ed/deactivate");
    for (const change of [{ password }, { roles: ["auditor"] }])
      expect(await problemOf(api.call("admin", "PATCH", "/users/ed", change))).toBe("400 invalid-input");
  });
});
