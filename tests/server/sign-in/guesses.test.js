import { afterAll, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { serve } from "../../../server/boot/http.ts";
import { workerSite } from "../../../server/boot/site.ts";
import { log } from "../../../server/platform/log.ts";
import { sourceFinder } from "../../../server/platform/source.ts";
import { counting } from "../../../server/sign-in/guesses.ts";
import { createPasswordLink, redeemPasswordLink } from "../../../server/sign-in/new-password.ts";
import { forgetOldSignIns, signInWithPassword } from "../../../server/sign-in/sign-in.ts";
import { Turns } from "../../../server/sign-in/turns.ts";
import { basic, password, useApi } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { everyRow, onDatabase } from "../../support/databases.js";

const times = (count, each) => Promise.all(Array.from({ length: count }, (_, index) => each(index)));
const tally = (outcomes, which) => outcomes.filter((each) => each === which).length;
const warnings = vi.spyOn(log, "warn").mockImplementation(() => {});
afterAll(() => warnings.mockRestore());

onDatabase((database) => {
  const clock = movableClock();
  const people = { ana: {}, ben: {}, cy: {}, di: {}, eve: {}, fay: {}, gus: {}, hal: {} };
  const api = useApi(database, people, { clock, metricsToken: "a-token-that-opens-the-metrics-only" });
  const from = sourceFinder();
  const attempt = (name, given, source) =>
    signInWithPassword(api.context, name, given, source).then(
      (signIn) => (signIn ? "in" : "wrong"),
      (error) => (error.details?.lockoutMinutes === 15 ? "locked" : Promise.reject(error)),
    );
  const guess = (name, count, sourceFor) => times(count, (index) => attempt(name, `guess ${index}`, sourceFor(index)));
  beforeEach(() => clock.move("PT15M"));

  test("a stranger's guesses lock out only the stranger, for 15 minutes, and are logged", async () => {
    const stranger = from("203.0.113.9");
    expect(tally(await guess("ana", 40, () => stranger), "wrong")).toBe(10);
    expect(await attempt("ana", password, from("198.51.100.1"))).toBe("in");
    clock.move("PT14M59S");
    expect(await attempt("ana", password, stranger)).toBe("locked");
    clock.move("PT1S");
    expect(await attempt("ana", password, stranger)).toBe("in");

    const about = { person: "ana", address: "203.0.113.9" };
    expect(warnings).toHaveBeenCalledWith(expect.objectContaining(about), "Locked out after wrong passwords");
    const entries = await api.context.prisma.auditEntry.findMany({
      where: { subject: "ana", actor: null },
      orderBy: { id: "asc" },
    });
    expect(entries.map(({ text }) => JSON.parse(text))).toMatchObject([
      { action: "person.sign-in-failed", details: { address: "203.0.113.9" } },
      { action: "person.locked-out", details: { address: "203.0.113.9", lockedFor: "address" } },
    ]);
  });

  test.each([
    [["ana", " ana", "ANA", "ａｎａ"], "203.0.113.1"],
    [["ισως", "ΙΣΩΣ", "ισωσ"], "203.0.113.2"],
  ])("%j have one count", async (spellings, address) => {
    const outcomes = await times(20, (index) =>
      attempt(spellings[index % spellings.length], `guess ${index}`, from(address)),
    );
    expect(tally(outcomes, "wrong")).toBe(10);
  });

  test("a browser that has signed in before gets past a stranger at the same address", async () => {
    const office = from("203.0.113.10");
    const own = { ...office, browser: "ben's" };
    await attempt("ben", password, own);
    expect(tally(await guess("ben", 20, (index) => ({ ...office, browser: `made up ${index}` })), "wrong")).toBe(10);
    expect([await attempt("ben", password, office), await attempt("ben", password, own)]).toEqual(["locked", "in"]);
    expect(tally(await guess("ben", 20, () => own), "wrong")).toBe(10);
  });

  test("guesses from many addresses stop at 50, and leave open the addresses that the person has used", async () => {
    const [home, hotel] = [from("198.51.100.2"), from("198.51.100.3")];
    await attempt("cy", password, home);
    expect(tally(await guess("cy", 60, (index) => from(`192.0.2.${index}`)), "wrong")).toBe(50);
    expect([await attempt("cy", password, home), await attempt("cy", password, hotel)]).toEqual(["in", "locked"]);
  });

  test.each([
    ["di", "one IPv6 /64", (index) => from(`2001:db8:1:1::${index}`), 10],
    ["eve", "one IPv6 /48", (index) => from(`2001:db8:2:${index}::1`), 20],
    ["fay", "one machine that claims to be a proxy", (index) => from("203.0.113.11", `192.0.2.${index}`), 20],
  ])("%s is not locked out by %s", async (name, _, sourceFor, tried) => {
    expect(tally(await guess(name, 55, sourceFor), "wrong")).toBe(tried);
    expect(await attempt(name, password, from("192.0.2.1"))).toBe("in");
  });

  test("one address gets 100 guesses over all names, after which a link still lets someone in there", async () => {
    const office = from("203.0.113.12");
    expect(tally(await times(105, (index) => attempt(`name${index}`, "Winter2027", office)), "wrong")).toBe(100);
    expect(await attempt("gus", password, office)).toBe("locked");
    const { url } = await createPasswordLink(api.context, await api.viewer("admin"), "gus");
    await redeemPasswordLink(api.context, { token: url.split("=")[1], password: "a new password" }, office);
    expect(await attempt("gus", "a new password", office)).toBe("in");
  });

  test("a new password lifts the locks on its name, and many right calls at once lock nobody", async () => {
    await guess("hal", 10, () => undefined);
    expect((await api.get("hal", "/me")).body).toMatchObject({ status: 401, lockoutMinutes: 15 });
    await api.call("admin", "PATCH", "/users/hal", { password });
    expect(new Set(await times(30, async () => (await api.get("hal", "/inbox")).status))).toEqual(new Set([200]));
  });

  test("a name that nobody has is locked like any other, and is neither stored nor logged", async () => {
    expect(tally(await guess("my secret", 12, () => from("203.0.113.13")), "wrong")).toBe(10);
    expect(JSON.stringify([await everyRow(database), warnings.mock.calls])).not.toContain("my secret");
    clock.move("PT15M");
    await forgetOldSignIns(api.context);
    expect((await everyRow(database)).sign_in_failure).toEqual([]);
  });

  test("checks that a fault cuts short lock nobody", async () => {
    const source = from("203.0.113.14");
    const cutShort = () => counting(api.context, { name: "ana", source }, () => Promise.reject(new Error("It died")));
    for (let count = 0; count < 12; count++) await expect(cutShort()).rejects.toThrow("It died");
    expect(await attempt("ana", password, source)).toBe("in");
  });

  test("a flood of guesses is checked one at a time, and others do not wait for it", async () => {
    const [flood, held] = [from("203.0.113.15"), {}];
    held.promise = new Promise((resolve) => Object.assign(held, { resolve }));
    const checked = [];
    const check = (name, source, knownBy) =>
      counting(api.context, { name, source, knownBy }, async () => {
        checked.push(name);
        if (source === flood && !knownBy) await held.promise;
        return true;
      });
    const guesses = times(24, (index) => check(`name${index}`, flood));
    await expect.poll(() => checked.length).toBe(1);
    await check("newcomer", from("198.51.100.4"));
    await check("regular", flood, "browser");
    expect(checked.slice(1)).toEqual(["newcomer", "regular"]);
    held.resolve();
    await guesses;
  });

  let serving;
  beforeAll(async () => {
    serving = await serve(workerSite(api.context), { host: "127.0.0.1", port: 0, trustedProxies: ["127.0.0.1"] });
  });
  afterAll(() => serving.close());

  test("over HTTP the source is what a trusted proxy saw, whatever the caller adds", async () => {
    const call = async (address, given, index = 0) => {
      const forged = { "X-Countersign-Source": `${index};${index}`, "x-forwarded-for": address };
      const response = await fetch(`${serving.address}/api/metrics`, {
        headers: { authorization: basic("admin", given), ...forged },
      });
      return response.ok ? "in" : (await response.json()).lockoutMinutes ? "locked" : "wrong";
    };
    expect(tally(await times(12, (index) => call("203.0.113.16", `guess ${index}`, index)), "wrong")).toBe(10);
    expect([await call("203.0.113.16", password), await call("198.51.100.5", password)]).toEqual(["locked", "in"]);
  });
});

test("when every slot is taken, whoever has the fewest waiting goes next, and of those the newest", async () => {
  const [turns, order] = [new Turns(1), []];
  const asks = ["flood 1", "flood 2", "ana", "ben", "flood 3"];
  await Promise.all(asks.map((ask) => turns.take(ask.split(" ")[0], async () => order.push(ask))));
  expect(order).toEqual(["flood 1", "ben", "ana", "flood 3", "flood 2"]);
});

test.each([
  ["::ffff:203.0.113.1", "", "203.0.113.1", "203.0.113.1"],
  ["2001:0DB8:0:7::1%eth0", "", "2001:db8:0:7::/64", "2001:db8:0::/48"],
  ["10.0.0.1", "203.0.113.1:5000, 10.0.0.2", "203.0.113.1", "203.0.113.1"],
  ["::1", "[2001:db8::1]:5000", "2001:db8:0:0::/64", "2001:db8:0::/48"],
  ["10.0.0.1", "198.51.100.1, 203.0.113.1", "198.51.100.1 via 203.0.113.1", "203.0.113.1"],
  ["203.0.113.1", "10.0.0.2", "10.0.0.2 via 203.0.113.1", "203.0.113.1"],
  ["10.0.0.1", "198.51.100.1, unknown", "10.0.0.1", "10.0.0.1"],
])("a call from %s, forwarded for %j, comes from %s", (peer, forwardedFor, address, network) => {
  expect(sourceFinder(["10.0.0.0/8", "::1"])(peer, forwardedFor)).toEqual({ address, network });
});
