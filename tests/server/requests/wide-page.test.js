import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { model, path, task } from "../../engine/elements/drawing.js";
import { useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import {
  committee,
  end,
  exclusive,
  extensions,
  loop,
  policy,
  start,
  straight,
  userTask,
} from "../../support/models.js";

const members = Array.from({ length: 300 }, (_, index) => `member${index}`);

onEachDatabase((database) => {
  const api = useApi(database, { member7: {}, member299: {} });
  let pages;
  const pageOf = async (person, id, extent = {}) => pages.requestDetail(await api.viewer(person), { id, extent });
  const holders = (page) => page.rounds[0].seats.map(({ holder }) => holder.id);
  const comment = (requestId, comment) =>
    api.context.engine.actOnRequest({ requestId, action: "comment", comment, actor: { id: "admin" } });

  beforeAll(async () => {
    pages = servicesOver(api.context);
    const data = members.map((id, index) => ({ id, name: index === 250 ? "王芳" : id, roles: ["member"] }));
    await api.context.prisma.person.createMany({ data, skipDuplicates: true });
    await api.publish(committee("assembly", policy("all-pass")));
  });

  test("of many seats a page has the first, the viewer's own, and those that it is asked for", async () => {
    const { id, task } = await api.start("assembly", { users: members });
    const page = await pageOf("member299", id);
    expect(holders(page)).toEqual([...members.slice(0, 12), "member299"]);
    expect(page.openTasks.filter(({ may }) => may.decide).map(({ assignee }) => assignee.id)).toEqual(["member299"]);
    expect([page.openTasks.length, page.unlistedTasks, page.rounds[0].tally.seats]).toEqual([13, 287, 300]);
    expect(holders(await pageOf("admin", id, { places: "108" }))).toEqual(members.slice(0, 108));

    const found = await pageOf("admin", id, { holder: "芳" });
    expect([holders(found), found.openTasks.map(({ may }) => may.reassign)]).toEqual([["member250"], [true]]);

    await api.post("member299", `${task("member299")}/approve`);
    const voted = await pageOf("member299", id);
    expect([voted.rounds[0].seats.at(-1).state, voted.may.takeBack.length]).toEqual(["approved", 1]);

    await api.context.prisma.person.update({ where: { id: "member280" }, data: { active: false } });
    const unowned = (await pageOf("admin", id)).openTasks.filter(({ needsOwner }) => needsOwner);
    expect(unowned.map(({ assignee }) => assignee.id)).toEqual(["member280"]);
  });

  test("a holder is found however many others share the name, and never by a name in another tenant", async () => {
    const namesakes = Array.from({ length: 600 }, (_, index) => ({ id: `wang${index}`, name: `王${index}` }));
    const data = [...namesakes, { id: "wei", name: "王伟" }, { id: "elsewhere", name: "王密", tenant: "other" }];
    await api.context.prisma.person.createMany({ data: data.map((each) => ({ ...each, roles: ["member"] })) });
    const { id } = await api.start("assembly", { users: [...members.slice(0, 20), "wei", "elsewhere", "nobody"] });
    const found = async (holder) => holders(await pageOf("member7", id, { holder })).filter((id) => id !== "member7");
    expect([await found("王"), await found("密"), await found("NOBOD")]).toEqual([["wei"], [], ["nobody"]]);
  });

  test("a loop with no policy is paged too, and its diagram still shows the way", async () => {
    await api.publish(straight("loop", userTask("read", "${user}", {}, loop("users"))));
    const { id } = await api.start("loop", { users: members.slice(0, 60) });
    const { openTasks, unlistedTasks, path } = await pageOf("member7", id);
    expect([openTasks.length, unlistedTasks]).toEqual([12, 48]);
    expect(path).toEqual((await api.context.engine.view(id)).path());
  });

  test("a timeline has its end, also after an unread choice with a long id", async () => {
    const choice = "c".repeat(240);
    const ways = [path(choice, "${code == 2}", end("one")), path(choice, "${code == 1}", end("other"))];
    const steps = [task("member7", extensions(policy("all-pass"))), task("member299")];
    const { id } = await api.start(
      await api.publish(model("long", path(start(), ...steps, exclusive(choice)), ...ways)),
    );
    for (const [person, action, form] of [
      ["member7", "approve"],
      ["member299", "complete", { code: 1 }],
    ]) {
      const open = (await api.context.engine.request(id)).tasks.find(({ state }) => state === "open");
      await api.context.engine.decide({ taskId: open.id, action, form, actor: { id: person } });
    }
    expect((await pageOf("admin", id)).timeline.at(-1)).toMatchObject({ kind: "ended", isUnread: true });
  });

  test("of a long timeline it has the end, and earlier lines when it is asked", async () => {
    const { id } = await api.start("assembly", { users: ["member7", "member8"] });
    const said = Array.from({ length: 70 }, (_, index) => `Remark ${index}`);
    for (const text of said) await comment(id, text);
    const page = await pageOf("member7", id);
    expect([page.timeline.map((line) => line.comment), page.hasEarlier]).toEqual([said.slice(-30), true]);
    expect(page.path.passed).toContain("start");
    const all = await pageOf("member7", id, { lines: 90 });
    expect([all.timeline.length, all.timeline[0].kind, all.hasEarlier]).toEqual([71, "started", false]);

    for (let count = 0; count < 8; count++) await comment(id, "x".repeat(4000));
    expect((await pageOf("member7", id)).timeline).toHaveLength(5);
  });
});
