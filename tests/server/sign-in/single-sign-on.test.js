import { beforeAll, expect, test } from "vitest";
import { readSettings } from "../../../server/platform/settings.ts";
import { passwordLinkHolder } from "../../../server/sign-in/new-password.ts";
import { viewerOf } from "../../../server/sign-in/sign-in.ts";
import { signInWithProvider, unlinkProvider } from "../../../server/sign-in/single-sign-on.ts";
import { onDatabase } from "../../support/databases.js";
import { useDirectory } from "../directory/support.js";

// Which person a confirmed sign-in belongs to. The exchange with a provider is in tests/app/single-sign-on.spec.js.

const oidc = { issuer: "https://id.example.com", clientId: "countersign", clientSecret: "not a real one" };
const verified = (sub, email) => ({ sub, email, email_verified: true });

onDatabase((database) => {
  const api = useDirectory(database, {}, { oidc });
  const outcome = async (idToken, settings, { userInfo, present } = {}) => {
    const context = { ...api.context, settings: { ...api.context.settings, oidc: { ...oidc, ...settings } } };
    const result = await signInWithProvider(context, { idToken, userInfo }, undefined, present);
    return result.refused ?? (await viewerOf(api.context, result)).id;
  };
  beforeAll(async () => {
    const rows = ["ana,ana,", "ben,ben,", "cy,cy,", "twin1,twins,", "twin2,twins,", "left,left,no", "old,ben,no"];
    const file = rows.map((row) => row.replace(/,(\w+),/, ",Someone,$1@example.com,"));
    await api.ok("POST", "/users/import", ["id,name,email,active", ...file].join("\n"));
    await api.serviceAccount("erp");
  });

  test.each([
    [verified("1", "nobody@example.com"), "no-account"],
    [verified("1", "a_a@example.com"), "no-account"],
    [verified("1", "twins@example.com"), "ambiguous"],
    [verified("1", "left@example.com"), "deactivated"],
    [{ sub: "1", email: "ana@example.com", email_verified: false }, "unverified"],
    [{ sub: "1", email: "ana@example.com", email_verified: "false" }, "unverified"],
    [{ sub: "1", email: "ana@example.com" }, "unverified"],
    [verified("ben's", "BEN@Example.com"), "ben"],
  ])("%j gives %s", async (claims, expected) => {
    expect(await outcome(claims)).toBe(expected);
  });

  test("after the first time only the subject counts, until an admin unlinks it", async () => {
    const signIn = await signInWithProvider(api.context, { idToken: verified("first", "ana@example.com") });
    expect(await outcome(verified("first", "cy@example.com"))).toBe("ana");
    expect(await outcome(verified("second", "ana@example.com"))).toBe("linked-elsewhere");
    await api.ok("DELETE", "/users/ana/single-sign-on");
    expect(await viewerOf(api.context, signIn)).toBeUndefined();
    expect(await outcome(verified("second", "ana@example.com"))).toBe("ana");
    await api.ok("POST", "/users/ana/deactivate");
    expect(await outcome(verified("second", "ana@example.com"))).toBe("deactivated");
  });

  test("joining by single sign-on ends the link that an admin had downloaded for joining", async () => {
    await api.ok("POST", "/users/import", "id,name,email\ndee,Dee,dee@example.com\neli,Eli,eli@example.com");
    const { items } = await api.ok("PUT", "/password-links", { people: ["dee", "eli"] });
    expect(await outcome(verified("dee's", "dee@example.com"))).toBe("dee");
    const holders = items.map(({ url }) => passwordLinkHolder(api.context, new URL(url).searchParams.get("token")));
    expect(await Promise.all(holders)).toEqual([undefined, { id: "eli", name: "Eli" }]);
  });

  test("a new provider's subjects are not the old one's", async () => {
    const issuer = "https://new.example.com";
    expect(await outcome(verified("ben's", "nobody@example.com"), { issuer })).toBe("no-account");
    expect(await outcome(verified("7", "ben@example.com"), { issuer })).toBe("ben");
  });

  test("with a claim for the sign-in name, the email does not count", async () => {
    const named = (login) => outcome({ ...verified("9", "cy@example.com"), login }, { idClaim: "login" });
    expect([await named(undefined), await named("erp"), await named("twin2")]).toEqual([
      "no-account",
      "no-account",
      "twin2",
    ]);
  });

  let people = 0;
  /** Whether claims that `claimsFor` an address get a person in who has that address, and has never signed on. */
  async function firstTime(claimsFor, settings, domain = "example.com") {
    const id = `new${people++}`;
    const email = `${id}@${domain}`;
    await api.ok("POST", "/users", { id, name: id, email });
    const { userInfo, ...idToken } = claimsFor(email, id);
    const result = await outcome({ sub: id, ...idToken }, settings, { userInfo });
    return result === id ? "in" : result;
  }
  const trusting = { trustedDomains: ["example.com"] };
  const entra = { iss: "https://login.example.com/ours/v2.0", tid: "ours" };

  test.each([
    ["Entra ID's, with no flag", (email) => ({ ...entra, email }), trusting, "in"],
    ["Entra ID's, with xms_edov", (email) => ({ ...entra, email, xms_edov: true }), {}, "in"],
    [
      "Entra ID's, denied by xms_edov",
      (email) => ({ ...entra, email, xms_edov: false, userInfo: { email } }),
      trusting,
      "unverified",
    ],
    [
      "an Entra ID guest's",
      (email) => ({ ...entra, email, idp: "live.com", userInfo: { email } }),
      trusting,
      "unverified",
    ],
    ["authentik's, always false", (email) => ({ email, email_verified: false }), trusting, "in"],
    ["another domain's", (email) => ({ email }), { trustedDomains: ["ample.com", "com"] }, "unverified"],
    ["both from userinfo", (email) => ({ userInfo: { email, email_verified: true } }), {}, "in"],
    [
      "userinfo's, beside the ID token's flag",
      (email) => ({ ...verified("x", "other@example.com"), userInfo: { email } }),
      {},
      "no-account",
    ],
    [
      "userinfo's, with a lone flag in the ID token",
      (email) => ({ email_verified: true, userInfo: { email } }),
      {},
      "unverified",
    ],
    [
      "the ID token's, with a lone flag in userinfo",
      (email) => ({ email, userInfo: { email_verified: true } }),
      {},
      "unverified",
    ],
  ])(
    "an address is believed only if its own source or the operator vouches: %s",
    async (_, claims, settings, result) => {
      expect(await firstTime(claims, settings)).toBe(result);
    },
  );

  test("a Google account gets in only if an organisation manages it", async () => {
    const google = { issuer: "https://accounts.google.com" };
    const personal = (email) => ({ email, email_verified: true });
    const managed = (hd) => (email, name) => ({ ...personal(email), hd, name });
    expect(await firstTime(personal, google)).toBe("personal-account");
    expect(await firstTime(personal, { ...google, ...trusting })).toBe("personal-account");
    expect(await firstTime(personal, google, "gmail.com")).toBe("personal-account");
    expect(await firstTime(personal, { ...google, trustedDomains: ["gmail.com"] }, "gmail.com")).toBe("in");
    expect(await firstTime(managed("example.com"), google)).toBe("in");
    const byName = { ...google, ...trusting, idClaim: "name" };
    expect(await firstTime(managed("elsewhere.example"), byName)).toBe("personal-account");
    expect(await firstTime(managed("example.com"), byName)).toBe("in");
  });

  test("a letter that only folds to an address's own is another address", async () => {
    await api.ok("POST", "/users", { id: "kim", name: "Kim", email: "kim@example.com" });
    expect(await outcome(verified("kelvin", "\u212Aim@example.com"))).toBe("no-account");
  });

  test("an admin is linked only while they are signed in themselves", async () => {
    await api.ok("PATCH", "/users/admin", { email: "admin@example.com" });
    const claims = { ...verified("boss", "admin@example.com"), login: "admin" };
    const admin = await api.viewer("admin");
    expect([await outcome(claims, { idClaim: "login" }), await outcome(claims)]).toEqual([
      "admin-unlinked",
      "admin-unlinked",
    ]);
    expect(await outcome(claims, {}, { present: { ...admin, id: "cy" } })).toBe("admin-unlinked");
    expect([await outcome(claims, {}, { present: admin }), await outcome(claims)]).toEqual(["admin", "admin"]);
    const entries = await api.context.prisma.auditEntry.findMany({ where: { subject: "admin" } });
    expect(entries.filter(({ action }) => action === "person.single-sign-on-linked")).toHaveLength(1);

    // With no password, the last admin could never link again.
    await api.context.prisma.person.update({ where: { id: "admin" }, data: { passwordHash: null } });
    await expect(unlinkProvider(api.context, admin, "admin")).rejects.toMatchObject({ code: "last-admin" });
  });
});

test.each([
  [{ ISSUER: "https://id.example.com", CLIENT_ID: "a" }, "COUNTERSIGN_OIDC_CLIENT_SECRET: is needed"],
  [{ CLIENT_ID: "a", CLIENT_SECRET: "b" }, "COUNTERSIGN_OIDC_ISSUER: is needed"],
  [{ ISSUER: "http://id.example.com" }, "must be https"],
  [{ TRUSTED_DOMAINS: "*.example.com" }, "COUNTERSIGN_OIDC_TRUSTED_DOMAINS: must be like"],
  [{ ISSUER: "id.example.com" }, "COUNTERSIGN_OIDC_ISSUER"],
  [{ ISSUER: "https://id.example.com/.well-known/openid-configuration" }, "must be the issuer alone"],
])("the settings %j are refused", (given, message) => {
  const variables = Object.entries(given).map(([name, value]) => [`COUNTERSIGN_OIDC_${name}`, value]);
  expect(() => readSettings(Object.fromEntries(variables))).toThrow(message);
});
