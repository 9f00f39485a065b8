import { beforeAll, expect, test } from "vitest";
import { readMentions } from "../../../server/requests/mentions.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import { committee, policy, stepSettings } from "../../support/models.js";

const names = {
  ana: "Ana Ruiz",
  ben: "Ben Ito",
  bo: "Ben Itoh",
  jm: "José",
  w1: "王芳",
  w2: "王芳芳",
  l1: "李伟",
  l2: "李伟",
};

onDatabase((database) => {
  const people = Object.fromEntries(Object.keys(names).map((id) => [id, {}]));
  const api = useApi(database, { ...people, rita: {}, gone: {}, far: { tenant: "east" } });
  let request;
  let rita;
  const read = (comment, more) =>
    readMentions(api.context, rita, { requestId: request.id, comment, picked: [], ...more });
  const ids = (people) => people.map(({ id }) => id);

  beforeAll(async () => {
    const { person } = api.context.prisma;
    for (const [id, name] of Object.entries(names)) await person.update({ where: { id }, data: { name } });
    await person.update({ where: { id: "gone" }, data: { active: false } });
    await api.publish(committee("budget", policy("all-pass")), { everyoneMayStart: true });
    request = await api.start("budget", { users: ["ana", "w1"] }, "rita");
    rita = await api.viewer("rita");
  });

  test.each([
    ["@Ana Ruiz, please", ["ana"]],
    ["(@ben) and @jose.", ["ben", "jm"]],
    ["@Ben Itoh", ["bo"]],
    ["请＠王芳看一下，@ana请确认", ["w1", "ana"]],
    ["@王芳芳", ["w2"]],
    ["Write to sales@ben.example, 3 @ 5.00", []],
    ["@Anabel @gone @far", []],
  ])("%s mentions %j", async (comment, expected) => {
    expect(ids((await read(comment)).mentioned)).toEqual(expected);
  });

  test("a name that two have mentions only the one who was picked", async () => {
    expect(await read("@李伟 你好")).toMatchObject({ mentioned: [], unknown: ["@李伟"] });
    expect(ids((await read("@李伟 你好", { picked: ["l2"] })).mentioned)).toEqual(["l2"]);
  });

  test("it says who would gain access, and offers those who take part first", async () => {
    const { mentioned } = await read("@ana @ben @admin");
    expect(mentioned.map(({ gainsAccess }) => gainsAccess)).toEqual([false, true, false]);
    expect(ids((await read("@", { typing: "" })).suggested).sort()).toEqual(["ana", "w1"]);
    expect(ids((await read("@王", { typing: "王" })).suggested)).toEqual(["w1", "w2"]);
  });

  test("a vote's mention gives access with the vote, or not at all", async () => {
    const approve = (by, { task }, mentions) => api.post(by, `${task("ana")}/approve`, { comment: "Look", mentions });
    expect(await problemOf(approve("ana", request, ["far"]))).toMatch("unknown-person");
    expect(await problemOf(approve("w1", request, ["ben"]))).toMatch("not-your-task");
    expect(await problemOf(approve("ben", request, ["ben"]))).toBe("404 not-found");
    expect((await api.get("ben", request.path)).status).toBe(404);
    expect((await approve("ana", request, ["BEN"])).status).toBe(200);
    expect((await api.get("ben", "/inbox/requests")).body.items).toMatchObject([{ tab: "copied", part: "mentioned" }]);

    await api.publish(committee("closed", [policy("all-pass"), stepSettings({ actions: { copy: false } })]));
    const closed = await api.start("closed", { users: ["ana"] });
    expect((await approve("ana", closed, ["ben"])).status).toBeGreaterThan(399);
    expect((await approve("ana", closed, [])).status).toBe(200);
  });
});
