import { expect, test } from "vitest";
import { countNeedingOwner } from "../../../server/requests/lists/needs-owner.ts";
import { reviewLists, sweepLists } from "../../../server/requests/lists/sweep.ts";
import { problemOf, useApi } from "../../support/api.js";
import { onEachDatabase } from "../../support/databases.js";
import { committee, element, extensions, policy, straight, userTask } from "../../support/models.js";

const offeredTo = (group, seats) =>
  straight(
    "audit",
    userTask(
      "vote",
      undefined,
      { "flowable:candidateGroups": group },
      extensions(policy("all-pass")),
      element("multiInstanceLoopCharacteristics", {}, element("loopCardinality", {}, seats)),
    ),
  );

onEachDatabase((database) => {
  const api = useApi(database, {
    ana: { groups: ["audit"] },
    rita: { groups: ["sales"] },
    cy: { groups: ["legal"] },
    dee: { groups: ["legal"] },
  });
  /** It is the same before and after the sweep. */
  async function count() {
    const ask = () => countNeedingOwner(api.context, { id: "admin", tenant: "", roles: ["admin"], groups: [] });
    const before = await ask();
    await sweepLists(api.context, { settledAfterMs: 0 });
    await reviewLists(api.context);
    const [{ listed }] = await database.sql`select count(*)::int as listed from shortlist
      where list in ('unowned', 'doubtful', 'changed', 'changed-group')`;
    expect([await ask(), listed]).toEqual([before, before]);
    return before;
  }

  test("an assignee with no account stays the assignee, and needs an owner until they get one", async () => {
    const request = await api.start(await api.publish(committee("budget", policy("all-pass"))), {
      users: ["ana", "neo"],
    });
    expect([request.tasks[1].assignee, await count()]).toEqual(["neo", 1]);
    await api.post("admin", "/users", { id: "neo", name: "Neo" });
    expect(await count()).toBe(0);
  });

  test("an offered seat needs an owner once every candidate has voted", async () => {
    const { tasks } = await api.start(await api.publish(offeredTo("audit", "2")));
    expect(await count()).toBe(0);
    await api.post("ana", `/tasks/${tasks[0].id}/approve`);
    expect(await count()).toBe(1);
    expect((await api.get("ana", "/inbox")).body.items.map(({ id }) => id)).not.toContain(tasks[1].id);
    await api.post("admin", `/tasks/${tasks[1].id}/transfer`, { to: "rita" });
    expect(await count()).toBe(0);
  });

  test("so does one whose last candidate was added as a signer, until they are removed", async () => {
    const { id, tasks } = await api.start(await api.publish(offeredTo("legal", "2")));
    await api.post("cy", `/tasks/${tasks[0].id}/claim`);
    await api.post("cy", `/tasks/${tasks[0].id}/add-signers`, { users: ["dee"], position: "before" });
    expect(await problemOf(api.post("dee", `/tasks/${tasks[1].id}/approve`))).toBe("409 already-seated");
    expect(await count()).toBe(1);
    const { items } = (await api.get("dee", "/inbox")).body;
    const signing = (await api.get("dee", `/requests/${id}`)).body.tasks.find(({ kind }) => kind === "signer");
    expect(items).toMatchObject([{ id: signing.id }]);

    await api.post("cy", `/tasks/${signing.id}/remove`, { comment: "Takes the other seat" });
    expect(await count()).toBe(0);
    expect((await api.get("dee", "/inbox")).body.items).toMatchObject([{ id: tasks[1].id }]);
  });

  test("so does one whose only candidate is the recused requester", async () => {
    await api.start(
      await api.publish(offeredTo("sales", "1"), { everyoneMayStart: true, recuseRequester: true }),
      {},
      "rita",
    );
    expect(await count()).toBe(1);
  });

  test("a seat needs an owner when its group still has two members, and both have voted", async () => {
    const before = await count();
    for (const id of ["cy", "dee", "rita"])
      await api.context.prisma.membership.create({ data: { tenant: "", groupId: "audit", personId: id } });
    await api.context.prisma.membership.deleteMany({ where: { groupId: "audit", personId: "ana" } });
    const { tasks } = await api.start(await api.publish(offeredTo("audit", "3")));
    for (const [index, person] of ["cy", "dee"].entries()) await api.post(person, `/tasks/${tasks[index].id}/approve`);
    expect(await count()).toBe(before);
    await api.call("admin", "PUT", "/groups/audit", { name: "Audit", members: ["cy", "dee"] });
    expect(await count()).toBe(before + 1);
  });

  test("it follows people and groups as they change, and changes back", async () => {
    const { prisma } = api.context;
    const before = await count();
    const change = (id, data) => prisma.person.update({ where: { id }, data });
    await prisma.person.createMany({ data: ["hal", "ivy"].map((id) => ({ id, name: id, roles: ["member"] })) });
    await prisma.group.create({ data: { id: "desk", name: "Desk" } });
    const join = () => prisma.membership.create({ data: { tenant: "", groupId: "desk", personId: "ivy" } });
    await join();
    await api.start(await api.publish(straight("held", userTask("do", "hal"))));
    await api.start(await api.publish(offeredTo("desk", "1")));
    const changes = [
      [() => change("hal", { active: false }), () => change("hal", { active: true })],
      [() => change("hal", { tenant: "acme" }), () => change("hal", { tenant: "" })],
      [() => change("ivy", { active: false }), () => change("ivy", { active: true })],
      [() => prisma.membership.deleteMany({ where: { personId: "ivy" } }), join],
      [() => prisma.person.delete({ where: { id: "ivy" } })],
    ];
    for (const [make, undo] of changes) {
      expect(await count()).toBe(before);
      await make();
      expect(await count(), String(make)).toBe(before + 1);
      await undo?.();
    }
  });
});
