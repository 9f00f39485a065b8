import { expect, test } from "vitest";
import { password } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { usePost } from "../notifications/support.js";

onDatabase((database) => {
  const api = usePost(database, { cfo: {}, sam: {} });
  const change = (body) => api.call("admin", "PATCH", "/users/cfo", body);
  const mails = async () => {
    await api.deliver();
    return api.mailbox.mails.map(({ recipients, subject }) => `${recipients}: ${subject}`).sort();
  };
  const bell = async () => (await api.get("cfo", "/notifications")).body;

  test("a new password, and a stand-in who is gone again, are in the log and told to the person", async () => {
    await api.update("cfo", { email: "cfo@example.com" });
    await api.call("cfo", "PUT", "/notifications/settings", { mail: false });
    await change({ password });
    const away = { person: "cfo", standIn: "sam", from: "2999-01-01", until: "2999-01-02" };
    await api.call("admin", "DELETE", `/stand-ins/${(await api.post("admin", "/stand-ins", away)).body.id}`);

    expect(await mails()).toEqual([
      "cfo@example.com: admin ended a stand-in for you",
      "cfo@example.com: admin named a stand-in for you",
      "cfo@example.com: admin set a new password for your account",
    ]);
    expect(await bell()).toMatchObject({
      unread: 3,
      items: Array(3).fill({ kind: "account-changed", actor: "admin" }),
    });
    expect((await api.get("admin", "/audit-log?subject=cfo")).body.items).toMatchObject([
      { actor: "admin", action: "person.stand-in-ended", changes: { standIn: { before: "sam", after: null } } },
      { actor: "admin", action: "person.stand-in-named", changes: { standIn: { before: null, after: "sam" } } },
      { actor: "admin", action: "person.password-set" },
    ]);
  });

  test("a new address does not divert the mail about it, nor about a password that came with it", async () => {
    await change({ email: "thief@example.com", password });
    expect(await mails()).toEqual([
      "cfo@example.com: admin changed your account",
      "cfo@example.com: admin set a new password for your account",
    ]);
  });

  test("a deactivation neither stops the mail about an earlier change, nor hides a new address", async () => {
    await api.update("cfo", { email: "cfo@example.com" });
    await change({ password, roles: ["auditor"] });
    await api.post("admin", "/users/cfo/deactivate");
    await change({ roles: ["member"] });
    await change({ email: "thief@example.com" });
    expect(await mails()).toEqual([
      "cfo@example.com: admin changed your account",
      "cfo@example.com: admin changed your account",
      "cfo@example.com: admin deactivated your account",
      "cfo@example.com: admin set a new password for your account",
    ]);
    await api.post("admin", "/users/cfo/reactivate");
    await change({ password });
  });

  test("a mail that fails is listed under the address that it was sent to", async () => {
    await api.update("cfo", { email: "old@example.com" });
    api.mailbox.refusing = 550;
    await change({ email: "new@example.com" });
    await api.deliver();
    expect((await api.get("admin", "/failed-deliveries")).body.items).toMatchObject([{ to: "old@example.com" }]);
  });

  test("a new group is only under the bell, and a new account or one's own stand-in is no news", async () => {
    await api.post("admin", "/groups", { id: "board", name: "Board", members: ["cfo"] });
    await api.post("admin", "/users", { id: "nova", name: "Nova", email: "nova@example.com", password });
    await api.post("cfo", "/stand-ins", { standIn: "sam", from: "2999-02-01", until: "2999-02-02" });
    expect([await api.told(), await mails()]).toEqual([["cfo account-changed", "sam stand-in-named"], []]);
    expect((await bell()).items[0].change.changes).toEqual({ groups: { before: [], after: ["board"] } });
  });
});
