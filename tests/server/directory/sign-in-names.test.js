import { expect, test } from "vitest";
import { recoverableId } from "../../../server/sign-in/new-password.ts";
import { basic, password, problemOf } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { committee, policy } from "../../support/models.js";
import { useDirectory } from "./support.js";

onEachDatabase((database) => {
  const names = ["cat", "ana", "Wang.Fang", "émile", "straße", "οδος", "иван", "ガス", "twin", "Twin"];
  const api = useDirectory(database, { ...Object.fromEntries(names.map((id) => [id, {}])), far: { tenant: "west" } });
  const others = ["Cat", "ａｎａ", "wang.fang", "E\u0301MILE", "STRASSE", "ΟΔΟΣ", "Иван", "ｶﾞｽ", "TWIN", "FAR"];

  test.each(others)("no door makes %s beside the name that it is", async (id) => {
    expect(await problemOf(api.post("admin", "/users", { id, name: id }))).toBe("409 already-exists");
    await expect(api.serviceAccount(id)).rejects.toMatchObject({ code: "already-exists" });
    expect(await problemOf(api.post("admin", "/users/import", `id,name\n${id},New`))).toBe("400 invalid-input");
  });

  test("nor does one file hold both, nor a person take a service account's", async () => {
    const { problems } = await api.ok("POST", "/users/import/preview", "id,name\nnew,One\nＮＥＷ,Two");
    expect(problems).toMatchObject([{ row: 3, code: "repeated-id" }]);
    await api.serviceAccount("erp");
    expect(await problemOf(api.post("admin", "/users", { id: "ERP", name: "E" }))).toBe("409 already-exists");
  });

  test("someone signs in under their name in any case or width, and wrong passwords under all of them count together", async () => {
    for (const id of ["wang.fang", "ＷＡＮＧ．ＦＡＮＧ"])
      expect((await api.tryPassword(id, password)).body.id).toBe("Wang.Fang");
    for (let count = 0; count < 10; count++) await api.tryPassword(count % 2 ? "Émile" : "ÉMILE", `guess ${count}`);
    expect((await api.tryPassword("émilE", password)).body.detail).toContain("Too many wrong passwords");
  });

  test("a call may write a name in any case or width", async () => {
    await api.ok("PATCH", "/users/CAT", { managerId: "ＡＮＡ" });
    await api.ok("POST", "/groups", { id: "desk", name: "Desk", members: ["Cat", "cat"] });
    expect(await api.user("Cat")).toMatchObject({ id: "cat", managerId: "ana", groups: ["desk"] });
    const away = { person: "ANA", standIn: "Ana", from: "2999-01-01", until: "2999-01-01" };
    expect(await problemOf(api.post("admin", "/stand-ins", away))).toBe("400 invalid-input");

    const key = await api.publish(committee("budget", policy("all-pass")), { everyoneMayStart: true });
    const request = await api.start(key, { users: ["cat"] }, "ana");
    const transfer = (to) => api.post("admin", `${request.task("cat")}/transfer`, { to });
    expect(await problemOf(transfer("ANA"))).toBe("409 transfer-to-requester");
    await transfer("wang.fang");
    expect((await api.ok("GET", request.path)).tasks).toMatchObject([{ assignee: "Wang.Fang" }]);
  });

  test("so may a program's Basic credentials, an import's confirmation and the command line", async () => {
    const { secret } = await api.serviceAccount("Payroll");
    const inboxAs = async (id) => (await api.get(null, "/inbox", { authorization: basic(id, secret) })).status;
    expect([await inboxAs("payroll"), await inboxAs("cat"), await inboxAs("\0")]).toEqual([200, 401, 401]);

    await api.ok("POST", "/users/иван/deactivate");
    await api.ok("POST", "/users/import?reactivate=Иван", "id,active\nиван,yes");
    expect((await api.user("иван")).active).toBe(true);
    expect(await recoverableId(api.context, "wang.fang")).toBe("Wang.Fang");
  });

  test("twins that are already stored are each themselves, and a third spelling is neither", async () => {
    await api.ok("POST", "/users/import", "id,name\ntwin,Lower\nTwin,Upper");
    const own = async (id) => (await api.tryPassword(id, password)).body.name;
    expect([await own("twin"), await own("Twin"), await own("TWIN")]).toEqual(["Lower", "Upper", undefined]);
  });
});
