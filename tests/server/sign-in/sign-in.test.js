import { expect, test } from "vitest";
import { knownMigrations } from "../../../engine/store/migrate.ts";
import { createToken } from "../../../server/directory/tokens.ts";
import { forgetOldSignIns, signInWithPassword, signOut, viewerOf } from "../../../server/sign-in/sign-in.ts";
import { password } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { useDirectory } from "../directory/support.js";

// How a sign-in and a token end. Cookies and live streams are in tests/server/boot/two-nodes.spec.js.

onDatabase((database) => {
  const clock = movableClock();
  const admin = { roles: ["admin"] };
  const api = useDirectory(database, { ana: {}, ben: {}, edited: admin, imported: admin }, { clock });
  const signIn = (id) => signInWithPassword(api.context, id, password);
  const holder = async (each) => (await viewerOf(api.context, each))?.id;
  const logged = async (subject) =>
    (await api.context.prisma.auditEntry.findMany({ where: { subject }, orderBy: { id: "asc" } })).map(
      ({ action }) => action,
    );

  test("signing out ends that sign-in and no other, and Basic calls are not logged", async () => {
    const [laptop, phone] = [await signIn("ana"), await signIn("ana")];
    await signOut(api.context, laptop);
    await signOut(api.context, laptop);
    await api.get("ana", "/me");
    expect([await holder(laptop), await holder(phone)]).toEqual([undefined, "ana"]);
    expect(await logged("ana")).toEqual(["person.signed-in", "person.signed-in", "person.signed-out"]);
  });

  test("a sign-in ends after seven days, however often it is used", async () => {
    const ben = await signIn("ben");
    clock.move("P6DT23H59M");
    expect(await holder(ben)).toBe("ben");
    clock.move("PT1M");
    expect(await holder(ben)).toBeUndefined();
    await forgetOldSignIns(api.context);
    expect(await api.context.prisma.signIn.count()).toBe(0);
  });

  test.each([
    ["edited", () => api.ok("PATCH", "/users/edited", { roles: ["auditor"] })],
    ["imported", () => api.ok("POST", "/users/import", "id,role\nimported,member")],
  ])("a token ends for good when its maker is %s out of the admins", async (maker, demote) => {
    const accountId = `erp-${maker}`;
    const others = await api.serviceAccount(accountId);
    const viewer = await api.viewer(maker);
    const make = () => createToken(api.context, viewer, { accountId, name: "theirs", scope: "full" });
    const statusOf = async ({ secret }) =>
      (await api.get(undefined, "/requests", { authorization: `Bearer ${secret}` })).status;
    const theirs = await make();
    expect(await statusOf(theirs)).toBe(200);
    await demote();
    await expect(make()).rejects.toMatchObject({ code: "forbidden" });
    await api.ok("PATCH", `/users/${maker}`, admin);
    expect([await statusOf(theirs), await statusOf(others)]).toEqual([401, 200]);
    expect(await logged(accountId)).toEqual(
      ["created", "token-created", "token-created", "token-revoked"].map((verb) => `service-account.${verb}`),
    );
  });

  test("the upgrade revokes the tokens of those who were demoted before it", async () => {
    const [theirs, others] = [await api.serviceAccount("old"), await api.serviceAccount("kept")];
    await database.sql`update api_token set created_by = 'ben' where id = ${theirs.id}`;
    const { script } = (await knownMigrations()).find(({ name }) => name.endsWith("_demoted_makers_tokens"));
    await database.sql.unsafe(script).simple();
    const statuses = [theirs, others].map(
      async ({ headers }) => (await api.get(undefined, "/requests", headers)).status,
    );
    expect(await Promise.all(statuses)).toEqual([401, 200]);
  });
});
