import { expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { password } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { everyRow, onDatabase } from "../../support/databases.js";
import { useDirectory } from "../directory/support.js";

onDatabase((database) => {
  const clock = movableClock();
  const people = { ana: {}, ben: {}, cy: {}, ops: { roles: ["admin"] } };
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
});
