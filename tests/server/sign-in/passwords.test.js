import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { counting, forgetOldFailures } from "../../../server/directory/passwords.ts";
import { basic, password, problemOf } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { useDirectory } from "../directory/support.js";

onDatabase((database) => {
  const clock = movableClock();
  const people = { ana: {}, ben: {}, cy: {}, di: {}, eve: {}, ops: { roles: ["admin"] } };
  const api = useDirectory(database, people, { clock, publicUrl: "https://approvals.example.com" });
  const pages = () => servicesOver(api.context);
  const statusOf = async (id, secret) => (await api.tryPassword(id, secret)).status;
  const linkFor = async (id, by = "admin") =>
    new URL((await api.call(by, "PUT", `/users/${id}/password-link`)).body.url).searchParams.get("token");
  const redeem = (token, chosen = "a new password") =>
    pages()
      .signIn.redeemPasswordLink({ token, password: chosen })
      .then(
        () => "done",
        ({ code }) => code,
      );

  test("a person changes their password with the present one, which ends their sign-ins", async () => {
    const signIn = await pages().signIn.signInWithPassword("ana", password);
    const change = (currentPassword, next) =>
      api.call("ana", "PUT", "/me/password", { currentPassword, password: next });
    expect((await change("not it", "a new password")).body.fields).toEqual(["currentPassword"]);
    expect((await change(password, "short")).body.fields).toEqual(["password"]);
    expect((await change(password, "a new password")).status).toBe(200);
    expect([await statusOf("ana", password), await statusOf("ana", "a new password")]).toEqual([401, 200]);
    expect(await pages().signIn.viewerOf(signIn)).toBeUndefined();
  });

  test("a link sets a password once, and is not stored", async () => {
    const { url, expiresAt } = await api.ok("PUT", "/users/ben/password-link");
    const [, token] = /^https:\/\/approvals\.example\.com\/password\?token=(\w{64})$/.exec(url);
    expect(new Date(expiresAt) - clock.now()).toBe(24 * 3_600_000);
    expect(JSON.stringify(await everyRow(database))).not.toContain(token);
    expect([await statusOf("ben", password), await redeem(token, "short")]).toEqual([200, "invalid-input"]);
    expect((await Promise.all([redeem(token), redeem(token)])).sort()).toEqual(["done", "not-found"]);
    expect([await statusOf("ben", password), await statusOf("ben", "a new password")]).toEqual([401, 200]);
  });

  test.each([
    ["a day has passed", () => clock.move("PT24H")],
    ["a newer one is made", () => linkFor("cy")],
    ["an admin sets the password", () => api.ok("PATCH", "/users/cy", { password })],
    ["its person changes it", () => api.call("cy", "PUT", "/me/password", { currentPassword: password, password })],
    ["its person is deactivated", () => api.ok("POST", "/users/cy/deactivate")],
    ["its maker is deactivated", () => api.ok("POST", "/users/ops/deactivate")],
    ["its maker is no longer an admin", () => api.ok("PATCH", "/users/ops", { roles: [] })],
  ])("a link ends when %s", async (_, event) => {
    const token = await linkFor("cy", "ops");
    expect(await pages().signIn.passwordLinkHolder(token)).toEqual({ id: "cy", name: "cy" });
    await event();
    for (const id of ["cy", "ops"]) await api.ok("POST", `/users/${id}/reactivate`);
    expect(await redeem(token)).toBe("not-found");
    await api.ok("PATCH", "/users/ops", { password, roles: ["admin"] });
  });

  test("of guesses sent at once ten are tried, and then even the right password waits 15 minutes", async () => {
    const signIn = await pages().signIn.signInWithPassword("di", password);
    const guesses = Array.from({ length: 40 }, (_, index) =>
      api.tryPassword(index % 2 ? "di" : " di", `guess ${index}`),
    );
    const answers = await Promise.all(guesses);
    expect(answers.filter(({ body }) => body.lockoutMinutes === undefined)).toHaveLength(10);

    // In these tests everyone has one password, so this also has the server remember the right one.
    expect(await statusOf("admin", password)).toBe(200);
    clock.move("PT14M59S");
    expect((await api.tryPassword("di", password)).body).toMatchObject({ status: 401, lockoutMinutes: 15 });
    await expect(pages().signIn.signInWithPassword("di", password)).rejects.toThrow("Too many wrong passwords");
    expect((await pages().signIn.viewerOf(signIn)).id).toBe("di");
    clock.move("PT1S");
    expect(await statusOf("di", password)).toBe(200);
  });

  test("checks that a fault cuts short lock nobody", async () => {
    const cutShort = () => counting(api.context, "ops", () => Promise.reject(new Error("The node died")));
    for (let count = 0; count < 12; count++) await expect(cutShort()).rejects.toThrow("The node died");
    expect(await statusOf("ops", password)).toBe(200);
  });

  test("a name that nobody has is locked like any other, and is not stored", async () => {
    await Promise.all(Array.from({ length: 10 }, () => api.tryPassword("my secret", "x")));
    expect((await api.tryPassword("my secret", "x")).body.lockoutMinutes).toBe(15);
    expect(JSON.stringify(await everyRow(database))).not.toContain("my secret");
    clock.move("PT15M");
    await forgetOldFailures(api.context);
    expect((await everyRow(database)).sign_in_failure).toEqual([]);
  });

  test("a link lets in someone who is locked out, and many right calls at once lock nobody", async () => {
    await Promise.all(Array.from({ length: 10 }, (_, index) => api.tryPassword("eve", `guess ${index}`)));
    expect(await problemOf(api.get("eve", "/me"))).toBe("401 unauthenticated");
    await redeem(await linkFor("eve"));
    const headers = { authorization: basic("eve", "a new password") };
    const answers = await Promise.all(Array.from({ length: 30 }, () => api.get(undefined, "/inbox", headers)));
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([200]));
  });
});
