import { beforeAll, expect, test } from "vitest";
import { notificationText } from "../../../common/notification-text.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { problemOf } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { url, usePost } from "./support.js";

onDatabase((database) => {
  const desk = { groups: ["desk"] };
  const api = usePost(database, { rita: {}, ana: {}, ben: {}, cy: {}, sam: {}, di: desk, eve: desk });
  const newest = async (person) => (await api.get(person, "/notifications")).body.items[0];

  async function after(person, path, body) {
    api.clock.move("PT1S");
    const { status, body: answer } = await api.post(person, path, body);
    expect(status, answer.detail).toBeLessThan(300);
    return api.told();
  }

  async function ask(process, ...users) {
    api.clock.move("PT1S");
    const request = await api.start(process, users.length ? { users } : {}, "rita");
    await api.told();
    return request;
  }

  beforeAll(async () => {
    const open = { everyoneMayStart: true };
    await api.publish(m.committee("budget", m.policy("all-pass")), open);
    await api.publish(
      m.straight("payment", m.userTask("pay", undefined, { "flowable:candidateGroups": "desk" })),
      open,
    );
  });

  test("an answer reaches whoever asked, in a comment or with a vote, and nobody who has said nothing", async () => {
    const { path, task } = await ask("budget", "ana", "ben", "cy");
    expect(await after("ana", `${path}/comment`, { comment: "Why so much?" })).toEqual(["rita commented"]);
    expect(await after("rita", `${path}/comment`, { comment: "Fares rose" })).toEqual(["ana commented"]);
    const vote = { comment: "@sam, is it in the plan?", mentions: ["sam"] };
    expect(await after("ben", `${task("ben")}/approve`, vote)).toEqual(["sam mentioned"]);
    expect(await newest("sam")).toMatchObject({ actor: "ben", comment: vote.comment });
    expect(await after("rita", `${path}/comment`, { comment: "It is", mentions: ["ben"] })).toEqual([
      "ana commented",
      "ben mentioned",
      "sam commented",
    ]);
  });

  test("but not someone who may no longer read the request", async () => {
    const { path } = await ask("budget", "ana");
    await api.update("eve", { roles: ["admin"] });
    await after("eve", `${path}/comment`, { comment: "Why?" });
    expect(await after("rita", `${path}/comment`, { comment: "Because" })).toEqual(["eve commented"]);
    await api.update("eve", { roles: ["member"] });
    expect(await after("rita", `${path}/comment`, { comment: "And more" })).toEqual([]);
  });

  test("a withdrawal tells those who have voted and those who were asked", async () => {
    const { path, task } = await ask("budget", "ana", "ben");
    await after("ana", `${task("ana")}/approve`);
    expect(await after("rita", `${path}/withdraw`)).toEqual(["ana ended", "ben ended"]);
    const lapses = async (person) => (await api.get(person, "/notifications")).body.items.map(({ lapse }) => lapse);
    expect([await lapses("ana"), await lapses("ben")]).toEqual([
      [null, "handled"],
      [null, "withdrawn"],
    ]);
    expect(await after("rita", `${(await ask("payment")).path}/withdraw`)).toEqual(["di ended", "eve ended"]);
  });

  test("a call to act lapses when the task goes to someone else, and holds again when it comes back", async () => {
    const { task } = await ask("payment");
    await after("di", `${task(null)}/claim`);
    expect([await newest("di"), await newest("eve")]).toMatchObject([
      { lapse: null, unread: true },
      { lapse: "over", unread: false },
    ]);
    await after("di", `${task(null)}/transfer`, { to: "ana" });
    await after("ana", `${task(null)}/delegate`, { to: "ben" });
    expect(await newest("ana")).toMatchObject({ kind: "transferred", lapse: "over" });
    await after("ben", `${task(null)}/resolve`);
    expect(await newest("ben")).toMatchObject({ kind: "delegated", lapse: "over" });
    expect(await newest("ana")).toMatchObject({ kind: "resolved", lapse: null });

    const [view] = (await servicesOver(api.context).listNotifications(await api.viewer("eve"), {})).items;
    expect(notificationText((key) => key, view).headline).toBe("notifications.lapsed.over");
  });

  test("a stand-in is told of being one, and of what became of a request that they may no longer read", async () => {
    await api.update("sam", { email: "sam@example.com" });
    const day = api.clock.now().toISOString().slice(0, 10);
    expect(await after("ana", "/stand-ins", { standIn: "sam", from: day, until: day })).toEqual(["sam stand-in-named"]);
    expect(await newest("sam")).toMatchObject({ kind: "stand-in-named", for: "ana" });
    expect(api.mailbox.take()).toMatchObject([
      { subject: "ana named you as their stand-in", text: expect.stringContaining(`${url}/inbox`) },
    ]);

    const [asked, unseen] = [await ask("budget", "ana"), await ask("budget", "ana")];
    await after("sam", `${asked.path}/comment`, { comment: "What for?" });
    api.clock.move("P2D");
    expect(await newest("sam")).toMatchObject({ requestId: unseen.id, lapse: "over", unread: false });
    expect(await problemOf(api.get("sam", unseen.path))).toBe("404 not-found");
    const { formerPart } = servicesOver(api.context);
    expect(await formerPart(await api.viewer("sam"), unseen.id)).toMatchObject({ for: { id: "ana" } });
    expect(await formerPart(await api.viewer("cy"), unseen.id)).toBeUndefined();

    expect(await after("rita", `${asked.path}/comment`, { comment: "Chairs" })).toEqual(["sam commented"]);
    expect((await api.get("sam", asked.path)).status).toBe(200);
  });

  test("a former stand-in's notification stops showing the request's values", async () => {
    const amount = { name: "amount", label: "Amount", type: "integer" };
    const start = m.element("startEvent", { id: "start" }, m.extensions(m.form(amount)));
    const claim = m.bpmn("claim", start, m.userTask("check", "ben"), m.end(), m.chain("start", "check", "end"));
    await api.publish(claim, { everyoneMayStart: true });
    const day = api.clock.now().toISOString().slice(0, 10);
    await after("ben", "/stand-ins", { standIn: "cy", from: day, until: day });
    await after("rita", "/requests", { process: "claim", variables: { amount: 500 } });
    const shownTo = async (person) => {
      const { items } = await servicesOver(api.context).listNotifications(await api.viewer(person), {});
      return items[0].summary.map(({ name }) => name);
    };

    expect([await shownTo("ben"), await shownTo("cy")]).toEqual([["amount"], ["amount"]]);
    api.clock.move("P2D");
    expect([await shownTo("ben"), await shownTo("cy")]).toEqual([["amount"], []]);
  });
});
