import { beforeEach, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { askForReset } from "../../../server/sign-in/forgotten.ts";
import { passwordLinkHolder, redeemPasswordLink } from "../../../server/sign-in/new-password.ts";
import { basic, password, problemOf } from "../../support/api.js";
import { everyRow, onEachDatabase } from "../../support/databases.js";
import { sheetsOf } from "../../support/workbooks.js";
import { url, usePost } from "../notifications/support.js";

const oidc = { issuer: "https://id.example.com" };

onEachDatabase((database) => {
  const api = usePost(database, { boss: { roles: ["admin"] }, eastern: { roles: ["admin"], tenant: "east" } });
  beforeEach(async () => {
    await database.sql`truncate sign_in_failure`;
    await database.sql`update person set active = false where password_hash is null`;
    delete api.context.settings.oidc;
  });

  const add = async (id, more, by = "admin") =>
    expect((await api.post(by, "/users", { id, name: id, email: `${id}@example.com`, ...more })).status).toBe(201);
  const invite = async (body = {}, by = "admin") => (await api.post(by, "/invitations", body)).body;
  const tokenIn = (text) => /\/password\?token=(\w+)/.exec(text)?.[1];
  async function mails() {
    await api.deliver();
    return api.mailbox.take().map((mail) => ({ ...mail, to: mail.recipients[0], token: tokenIn(mail.text) }));
  }
  const ask = (id, address = "192.0.2.1") => askForReset(api.context, { id }, { address, network: "192.0.2" });
  const holderOf = async (token) => (await passwordLinkHolder(api.context, token))?.id;
  const choose = (token) => redeemPasswordLink(api.context, { token, password: "newly chosen" });
  const getsIn = async (id) => (await api.get(undefined, "/me", { authorization: basic(id, "newly chosen") })).status;
  async function notJoined() {
    const { items } = await servicesOver(api.context).listPeople(await api.viewer("admin"), { status: "not-joined" });
    return Object.fromEntries(items.map(({ id, invitation }) => [id, invitation]));
  }
  const pass = (hours) => api.clock.move(`PT${hours}H`);

  test("everyone who has not joined is invited once, and again only when asked", async () => {
    for (const id of ["ana", "ben", "unknown"]) await add(id);
    await add("cy", { email: null });
    await add("di", { password });
    expect(await invite()).toEqual({ invited: ["ana", "ben", "unknown"], withoutEmail: ["cy"] });
    expect(await invite()).toEqual({ invited: [], withoutEmail: ["cy"] });
    expect(await notJoined()).toEqual({ ana: "sending", ben: "sending", cy: "none", unknown: "sending" });

    const [ana, ben] = (await mails()).sort((a, b) => a.to.localeCompare(b.to));
    expect([ana.subject, ana.to]).toEqual(["admin invites you to Countersign", "ana@example.com"]);
    expect(ana.text).toContain(`${url}/password?token=`);
    expect(JSON.stringify(await everyRow(database))).not.toContain(ana.token);
    expect((await api.get("admin", "/failed-deliveries")).body.items).toMatchObject([{ to: "unknown@example.com" }]);
    await choose(ana.token);
    expect(await getsIn("ana")).toBe(200);
    await expect(choose(ana.token)).rejects.toMatchObject({ code: "not-found" });
    expect(await notJoined()).toEqual({ ben: "mailed", cy: "none", unknown: "failed" });

    await mails();
    expect((await invite({ again: true, people: ["ana", "BEN"] })).invited).toEqual(["ben"]);
    const [second] = await mails();
    expect([await holderOf(ben.token), await holderOf(second.token)]).toEqual([undefined, "ben"]);
    pass(7 * 24);
    expect([await holderOf(second.token), (await notJoined()).ben]).toEqual([undefined, "expired"]);
    expect((await invite()).invited).toEqual(["ben", "unknown"]);
  });

  test("a tenant's admin invites only their own people", async () => {
    await add("west1");
    await add("east1", { tenant: "east" });
    expect(await problemOf(api.post("eastern", "/invitations", { people: ["west1"] }))).toBe("404 not-found");
    expect((await invite({}, "eastern")).invited).toEqual(["east1"]);
    const { items } = (await api.call("eastern", "PUT", "/password-links", { again: true })).body;
    expect(items.map(({ id }) => id)).toEqual(["east1"]);
  });

  test("the workbook of links keeps text as text, and leaves out those who are invited already", async () => {
    await add("007", { name: "=1+1", email: null });
    await add("mailed");
    await invite();
    const input = { locale: "en", origin: "http://localhost:3000" };
    const { bytes } = await servicesOver(api.context).createInvitationWorkbook(await api.viewer("admin"), input);
    const [, ...rows] = (await sheetsOf(bytes)).Links;
    expect(rows).toEqual([
      ["=1+1", "007", null, expect.stringMatching(/^http:\/\/localhost:3000\//), expect.any(Date)],
    ]);
    expect(await holderOf(tokenIn(rows[0][3]))).toBe("007");
    expect(await notJoined()).toEqual({ "007": "link", mailed: "sending" });
  });

  test.each([
    ["a new address", (id) => api.call("admin", "PATCH", `/users/${id}`, { email: "other@example.com" })],
    ["an import that clears the address", (id) => api.post("admin", "/users/import", `id,email\n${id},`)],
    ["a deactivation", (id) => api.post("admin", `/users/${id}/deactivate`)],
    ["a password from an admin", (id) => api.call("admin", "PATCH", `/users/${id}`, { password: "another one" })],
  ])("%s ends mailed links, and mails that are still waiting", async (name, change) => {
    const [sent, waiting, forgetful] = [1, 2, 3].map((n) => name.replaceAll(" ", "") + n);
    await add(sent);
    await add(forgetful, { password });
    await invite();
    await ask(forgetful);
    const tokens = (await mails()).map(({ token }) => token);
    expect(tokens.filter(Boolean)).toHaveLength(2);
    await add(waiting);
    await invite();
    for (const id of [sent, waiting, forgetful]) await change(id);
    for (const token of tokens) expect(await holderOf(token)).toBeUndefined();
    expect((await mails()).filter(({ token }) => token)).toEqual([]);
  });

  test("a forgotten password is reset by name or by address, within an hour", async () => {
    await add("mo", { password });
    const admins = tokenIn((await api.call("admin", "PUT", "/users/mo/password-link")).body.url);
    await mails();
    await ask(" MO ");
    const [first] = await mails();
    expect([await holderOf(first.token), await holderOf(admins)]).toEqual(["mo", "mo"]);
    expect((await api.get("mo", "/me")).status).toBe(200);
    pass(1);
    expect(await holderOf(first.token)).toBeUndefined();

    await ask("Mo@Example.com");
    await choose((await mails())[0].token);
    expect([await getsIn("mo"), (await api.get("mo", "/me")).status]).toEqual([200, 401]);
    expect(await holderOf(admins)).toBeUndefined();
    expect((await mails()).map(({ subject }) => subject)).toEqual(["Your password was set with a link"]);
    const log = (await api.get("admin", "/audit-log?subject=mo&action=person.password-reset-mailed")).body;
    expect(log.items).toHaveLength(2);
  });

  test("a stranger learns nothing, and cannot flood a mailbox or use up other people's turns", async () => {
    await add("pat", { password });
    await add("gone", { password });
    await api.post("admin", "/users/gone/deactivate");
    await mails();
    const names = ["my secret password", "gone", "boss", ...Array(17).fill("pat")];
    for (const name of names) expect(await ask(name)).toBe("asked");
    expect([await ask("pat"), await ask("nobody")]).toEqual(["too-often", "too-often"]);
    expect(await database.sql`select payload from delivery`).toEqual(Array(3).fill({ payload: "pat@example.com" }));
    expect(await holderOf((await mails()).at(-1).token)).toBe("pat");
    expect(JSON.stringify(await everyRow(database))).not.toContain("my secret");
    expect(await ask("nobody", "192.0.2.2")).toBe("asked");

    await database.sql`update sign_in_failure set count = 200 where count = 21 and key not like 'resets of %'`;
    await add("quin", { password });
    expect(await ask("quin", "192.0.2.3")).toBe("too-often");
    expect(await mails()).toEqual([]);
    pass(1);
    expect(await ask("pat")).toBe("asked");
    expect(await mails()).toHaveLength(1);
  });

  test("a mail opens no door that is otherwise shut", async () => {
    const told = async (id) => {
      await ask(id);
      const [{ token, text }] = (await mails()).filter(({ subject }) => subject === "Your Countersign password");
      return token ?? /single sign-on|Ask an admin/.exec(text)[0];
    };
    await add("uninvited");
    expect(await told("uninvited")).toBe("Ask an admin");

    api.context.settings.oidc = oidc;
    await add("linked", { password });
    await api.update("linked", { ssoIssuer: oidc.issuer, ssoSubject: "1" });
    await add("chief", { password, roles: ["admin"] });
    await add("guest", { password });
    expect([await told("uninvited"), await told("linked")]).toEqual(["single sign-on", "single sign-on"]);
    expect(await told("chief")).toBe("Ask an admin");
    const token = await told("guest");
    expect(await holderOf(token)).toBe("guest");
    await api.call("admin", "PATCH", "/users/guest", { roles: ["admin"] });
    expect(await holderOf(token)).toBeUndefined();

    await mails();
    await invite();
    expect(await mails()).toMatchObject([{ token: undefined, text: expect.stringContaining("single sign-on") }]);
  });

  test("whoever gave the address counts as able to use the account, and whoever only invited does not", async () => {
    const holders = async (id) => {
      await choose((await mails()).find(({ token }) => token).token);
      const { keyholdings } = await servicesOver(api.context).signIn.viewerOf(
        await servicesOver(api.context).signIn.signInWithPassword(id, "newly chosen"),
      );
      return keyholdings.map(({ holder, how }) => `${holder} ${how}`).sort();
    };
    await add("vic");
    pass(91 * 24);
    await invite({}, "boss");
    expect(await holders("vic")).toEqual(["admin account-made"]);
    pass(91 * 24);
    await api.call("boss", "PATCH", "/users/vic", { email: "boss@example.com" });
    await ask("vic");
    expect(await holders("vic")).toEqual(["boss email-set"]);
  });

  test("a refusal that quotes the link is stored without it, and the next attempt has a new one", async () => {
    await add("wes");
    await invite();
    Object.assign(api.mailbox, { refusing: 451, quotesLink: true });
    const [refused] = await mails();
    const [{ error }] = (await api.get("admin", "/failed-deliveries")).body.items;
    expect(error).toContain("/password?token=…");
    Object.assign(api.mailbox, { refusing: undefined, quotesLink: false });
    pass(1);
    const [taken] = await mails();
    expect([await holderOf(refused.token), await holderOf(taken.token)]).toEqual([undefined, "wes"]);
    expect(taken.messageId).not.toBe(refused.messageId);
  });
});
