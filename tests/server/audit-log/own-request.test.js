import { beforeAll, expect, test } from "vitest";
import { verifyPack } from "../../../engine/evidence/verify.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { signInWithProvider } from "../../../server/sign-in/single-sign-on.ts";
import { password, problemOf } from "../../support/api.js";
import { movableClock } from "../../support/clock.js";
import { onDatabase } from "../../support/databases.js";
import { approvers, committee, element, extensions, policy, straight, userTask } from "../../support/models.js";
import { useDirectory } from "../directory/support.js";

const asking = (key, source) =>
  straight(
    key,
    userTask(
      "vote",
      undefined,
      {},
      extensions(policy("all-pass"), approvers(source)),
      element("multiInstanceLoopCharacteristics"),
    ),
  );

// What an admin, who may not vote on their own request, can do to the company to pass it all the same.
onDatabase((database) => {
  const clock = movableClock("2030-01-07T09:00:00Z");
  const issuer = "https://id.example.com";
  const plain = ["boss", "friend", "sam", "ana", "cfo1", "cfo2", "cfo3", "cfo4", "cfo5", "cfo6", "cfo7"];
  const api = useDirectory(
    database,
    {
      ...Object.fromEntries(plain.map((id) => [id, {}])),
      eve: { roles: ["admin"] },
      away: { managerId: "boss" },
      gone: { managerId: "boss" },
    },
    { clock, oidc: { issuer, trustedDomains: [] } },
  );
  const settings = { recuseRequester: true, allowOverride: false, everyoneMayStart: true };
  beforeAll(() => api.publish(committee("spend", policy("all-pass")), settings));

  const exceptionsOf = async ({ id }) =>
    (await api.ok("GET", "/reports/exceptions")).items.filter(({ requestId }) => requestId === id);
  async function voted(voter, requester = "eve") {
    const request = await api.start("spend", { users: [voter] }, requester);
    expect((await api.post(voter, `${request.task(voter)}/approve`)).body.state).toBe("approved");
    return request;
  }
  const kindsAfterVote = async (...who) => (await exceptionsOf(await voted(...who))).map(({ kind }) => kind);
  const setPassword = (by, id) => api.call(by, "PATCH", `/users/${id}`, { password });

  test.each([
    ["cfo1", "password-set", (id) => setPassword("eve", id)],
    [
      "cfo2",
      "password-link",
      async (id) => {
        const token = new URL((await api.call("eve", "PUT", `/users/${id}/password-link`)).body.url).searchParams.get(
          "token",
        );
        await servicesOver(api.context).signIn.redeemPasswordLink({ token, password });
      },
    ],
    [
      "cfo3",
      "password-set",
      async (id) => {
        await setPassword("eve", id);
        await api.call(id, "PUT", "/me/password", { currentPassword: password, password });
      },
    ],
    [
      "cfo4",
      "email-set",
      async (id) => {
        await api.post("eve", "/users/import", `id,email\n${id},eve@example.com`);
        await signInWithProvider(api.context, {
          idToken: { sub: "eve", email: "eve@example.com", email_verified: true },
        });
        await api.call("admin", "PATCH", `/users/${id}`, { email: null });
      },
    ],
    ["puppet", "account-made", (id) => api.post("eve", "/users", { id, name: id, password })],
    [
      "cfo5",
      "through-another-account",
      async (id) => {
        await api.post("eve", "/users", { id: "helper", name: "Helper", roles: ["admin"], password });
        await setPassword("helper", id);
      },
    ],
  ])(
    "the vote of %s after %s by its requester is a control exception, and in the audit pack",
    async (voter, how, takeOver) => {
      await takeOver(voter);
      const request = await voted(voter);
      expect(await exceptionsOf(request)).toMatchObject([{ kind: "requester-had-access", actor: voter, access: how }]);
      const found = verifyPack(await api.ok("GET", `${request.path}/audit-pack`), api.context.engine.registry.policies);
      expect(found).toMatchObject({ problems: [], accesses: [{ actor: voter, requester: "eve", how }] });
      expect(await kindsAfterVote(voter, "ana"), "on someone else's request").toEqual([]);
    },
  );

  test("so is handing the seat to a friend from that account, or naming them there as its stand-in", async () => {
    const moved = await api.start("spend", { users: ["cfo1"] }, "eve");
    await api.post("cfo1", `${moved.task("cfo1")}/transfer`, { to: "friend" });
    expect(await exceptionsOf(moved)).toMatchObject([{ kind: "requester-had-access", actor: "cfo1" }]);

    await api.post("cfo1", "/stand-ins", { standIn: "friend", from: "2030-01-07", until: "2030-01-07" });
    const lent = await api.start("spend", { users: ["cfo1"] }, "eve");
    await api.post("friend", `${lent.task("cfo1")}/approve`);
    expect(await exceptionsOf(lent)).toMatchObject([{ kind: "requester-had-access", actor: "friend", holder: "cfo1" }]);
    expect(await kindsAfterVote("friend"), "in the friend's own seat").toEqual([]);
  });

  test("a stand-in whom the requester named has no part in that request, and has one in others", async () => {
    await api.post("eve", "/stand-ins", { person: "away", standIn: "sam", from: "2030-01-07", until: "2030-01-08" });
    const [own, other] = [
      await api.start("spend", { users: ["away"] }, "eve"),
      await api.start("spend", { users: ["away"] }, "ana"),
    ];
    expect(await problemOf(api.post("sam", `${own.task("away")}/approve`))).toBe("404 not-found");
    expect(await problemOf(api.get("sam", own.path))).toBe("404 not-found");
    expect((await api.get("sam", "/inbox")).body.items.map(({ requestId }) => requestId)).toEqual([other.id]);
    await api.post("eve", `${own.path}/copy`, { users: ["sam"] });
    expect(await problemOf(api.post("sam", `${own.task("away")}/approve`))).toBe("403 not-your-task");

    await api.ok("POST", "/users/away/deactivate");
    const holders = async ({ path }) => (await api.ok("GET", path)).tasks.map(({ assignee }) => assignee);
    expect([await holders(own), await holders(other)]).toEqual([["boss"], ["sam"]]);
  });

  test("nor does the requester pass an approver over by naming themselves", async () => {
    await api.post("eve", "/stand-ins", { person: "gone", standIn: "eve", from: "2030-01-07", until: "2030-01-07" });
    expect((await api.start("spend", { users: ["gone"] }, "eve")).tasks).toMatchObject([{ assignee: "gone" }]);
  });

  test("access ends when another admin sets the password, and that of making an account also with time", async () => {
    await setPassword("admin", "cfo1");
    clock.move("P91D");
    expect([await kindsAfterVote("cfo1"), await kindsAfterVote("puppet")]).toEqual([[], []]);
    expect(await kindsAfterVote("cfo2")).toEqual(["requester-had-access"]);
  });

  test.each([
    ["manager", "eve", "friend", () => api.call("eve", "PATCH", "/users/eve", { managerId: "friend" })],
    [
      "group:board",
      "Board",
      "cfo6",
      async () => {
        await api.ok("POST", "/groups", { id: "board", name: "Board", members: ["cfo6", "cfo7"] });
        await api.call("eve", "PATCH", "/users/cfo7", { groups: [] });
      },
    ],
    ["group:panel", "Panel", "sam", () => api.post("eve", "/groups", { id: "panel", name: "Panel", members: ["sam"] })],
    ["gone", "gone", "boss", () => api.post("eve", "/users/gone/deactivate")],
  ])("choosing in the directory who is asked as %s is a control exception", async (source, subject, voter, arrange) => {
    clock.move("P8D");
    await arrange();
    await api.call("eve", "PATCH", "/users/ana", { name: source, groups: [voter] });
    const request = await api.start(await api.publish(asking(voter, source), settings), {}, "eve");
    await api.post(voter, `${request.task(voter)}/approve`);
    expect(await exceptionsOf(request)).toMatchObject([{ kind: "arranged", actor: "eve", subject }]);
  });

  test("so is bringing back a leaver who then votes", async () => {
    clock.move("P8D");
    await api.post("eve", "/users/gone/reactivate");
    await setPassword("admin", "gone");
    expect(await exceptionsOf(await voted("gone"))).toMatchObject([{ kind: "arranged", subject: "gone" }]);
  });

  test("so is voting on it with recusal switched off for the while", async () => {
    clock.move("P8D");
    const recuse = (recuseRequester) => api.call("eve", "PATCH", "/processes/spend/access", { recuseRequester });
    await recuse(false);
    const [own, fair] = [await voted("eve"), await voted("ana")];
    await recuse(true);
    expect(await exceptionsOf(own)).toMatchObject([{ kind: "arranged", actor: "eve", subject: "spend" }]);
    expect(await exceptionsOf(fair)).toEqual([]);
  });

  test("so is acting on it with a token of one's own making", async () => {
    clock.move("P8D");
    const request = await api.start("spend", { users: ["ana"] }, "eve");
    const [pages, eve] = [servicesOver(api.context), await api.viewer("eve")];
    await pages.createServiceAccount(eve, { id: "robot", name: "Robot" });
    const { secret } = await pages.createToken(eve, { accountId: "robot", name: "mine", scope: "full" });
    expect(await exceptionsOf(request)).toEqual([]);
    await api.post(null, `${request.path}/comment`, { comment: "Fine" }, { authorization: `Bearer ${secret}` });
    expect(await exceptionsOf(request)).toMatchObject([{ kind: "arranged", subject: "Robot" }]);
  });
});
