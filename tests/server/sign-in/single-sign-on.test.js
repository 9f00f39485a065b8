import { beforeAll, expect, test } from "vitest";
import { readSettings } from "../../../server/platform/settings.ts";
import { viewerOf } from "../../../server/sign-in/sign-in.ts";
import { signInWithProvider } from "../../../server/sign-in/single-sign-on.ts";
import { onDatabase } from "../../support/databases.js";
import { useDirectory } from "../directory/support.js";

// Which person a confirmed sign-in belongs to. The exchange with a provider is in tests/app/single-sign-on.spec.js.

const oidc = { issuer: "https://id.example.com", clientId: "countersign", clientSecret: "not a real one" };
const verified = (sub, email) => ({ sub, email, email_verified: true });

onDatabase((database) => {
  const api = useDirectory(database, {}, { oidc });
  const outcome = async (claims, settings) => {
    const context = { ...api.context, settings: { ...api.context.settings, oidc: { ...oidc, ...settings } } };
    const result = await signInWithProvider(context, claims);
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
    const signIn = await signInWithProvider(api.context, verified("first", "ana@example.com"));
    expect(await outcome(verified("first", "cy@example.com"))).toBe("ana");
    expect(await outcome(verified("second", "ana@example.com"))).toBe("linked-elsewhere");
    await api.ok("DELETE", "/users/ana/single-sign-on");
    expect(await viewerOf(api.context, signIn)).toBeUndefined();
    expect(await outcome(verified("second", "ana@example.com"))).toBe("ana");
    await api.ok("POST", "/users/ana/deactivate");
    expect(await outcome(verified("second", "ana@example.com"))).toBe("deactivated");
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
});

test.each([
  [{ ISSUER: "https://id.example.com", CLIENT_ID: "a" }, "COUNTERSIGN_OIDC_CLIENT_SECRET: is needed"],
  [{ CLIENT_ID: "a", CLIENT_SECRET: "b" }, "COUNTERSIGN_OIDC_ISSUER: is needed"],
  [{ ISSUER: "http://id.example.com" }, "must be https"],
  [{ ISSUER: "id.example.com" }, "COUNTERSIGN_OIDC_ISSUER"],
  [{ ISSUER: "https://id.example.com/.well-known/openid-configuration" }, "must be the issuer alone"],
])("the settings %j are refused", (given, message) => {
  const variables = Object.entries(given).map(([name, value]) => [`COUNTERSIGN_OIDC_${name}`, value]);
  expect(() => readSettings(Object.fromEntries(variables))).toThrow(message);
});
