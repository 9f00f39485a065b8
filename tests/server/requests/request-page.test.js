import { expect, test } from "vitest";
import { listApprovable, listInbox } from "../../../server/requests/lists/inbox.ts";
import { requestDetail } from "../../../server/requests/views/detail.ts";
import { useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  approvers,
  bpmn,
  chain,
  committee,
  extensions,
  form,
  policy,
  start,
  stepSettings,
  userTask,
} from "../../support/models.js";

onDatabase((database) => {
  const api = useApi(database, { ana: {}, ben: {}, cfo: {}, sam: {} });
  const page = async (person, { id }) => requestDetail(api.context, await api.viewer(person), id);
  const begin = async (key, listeners, users) => api.start(await api.publish(committee(key, listeners)), { users });

  test("a stand-in's rows and vote say for whom, and a designated seat is not offered", async () => {
    const days = { startsAt: new Date(0), endsAt: new Date("2999-01-01"), standInId: "sam" };
    await api.context.prisma.standIn.createMany({
      data: ["ana", "cfo"].map((id) => ({ id, personId: id, createdBy: id, ...days })),
    });
    const request = await begin("away", policy("designated", { people: ["cfo"] }), ["ana", "cfo"]);
    const sam = await api.viewer("sam");
    const offers = (await page("sam", request)).openTasks.map(({ may, barsStandIn }) => [may.decide, barsStandIn]);
    expect(offers).toEqual([
      [true, false],
      [false, true],
    ]);
    expect((await listApprovable(api.context, sam, { search: "away" })).map((row) => row.for.id)).toContain("ana");

    await api.post("sam", `${request.task("ana")}/approve`, {});
    const { timeline, may } = await page("sam", request);
    expect(timeline.slice(1)).toMatchObject([{ kind: "decided", actor: { id: "sam" }, for: { id: "ana" } }]);
    expect(may.takeBack).toHaveLength(1);
    expect((await listInbox(api.context, sam, { tab: "done" })).items).toMatchObject([{ for: { id: "ana" } }]);
  });

  test("a page offers nothing that its step has switched off", async () => {
    const off = ["transfer", "delegate", "add-before", "return", "subtask", "copy", "withdraw", "remind", "take-back"];
    const settings = stepSettings({ actions: Object.fromEntries(off.map((action) => [action, false])) });
    const request = await begin("strict", [policy("all-pass"), settings], ["ana", "ben"]);
    await api.post("ana", `${request.task("ana")}/approve`, {});
    expect((await page("ben", request)).openTasks[0].may).toMatchObject({
      ...{ decide: true, transfer: false, delegate: false, subtask: false },
      ...{ add: ["parallel", "after"], returnTo: [] },
    });
    const nothing = { retry: false, withdraw: false, remind: false, copy: false, comment: true, takeBack: [] };
    expect((await page("ana", request)).may).toEqual(nothing);
    expect((await page("admin", request)).may).toEqual({ ...nothing, retry: true });
  });

  test("a rule's vote is not shown as the caller's, and a vote is marked once an integration changes its data", async () => {
    const approval = (id, person, settings) =>
      userTask(id, undefined, {}, extensions(policy("all-pass"), approvers(person), stepSettings(settings)));
    const model = bpmn(
      "marked",
      start(form({ name: "amount", label: "Amount", type: "integer" })),
      approval("first", "ben", {}),
      approval("again", "ben", { whenRepeated: "approve" }),
      approval("last", "ana", {}),
      chain("start", "first", "again", "last"),
    );
    const request = await api.start(await api.publish(model), { amount: 1 });
    await api.post("ben", `${request.task("ben")}/approve`, {});
    const [last] = (await page("ana", request)).openTasks;
    const amount = new Map([["amount", { type: "Long", value: 2n }]]);
    await api.context.engine.integration.setVariables({ requestId: request.id }, amount);
    expect(await api.post("ana", `/tasks/${last.id}/approve`)).toMatchObject({ body: { code: "stale-revision" } });
    await api.post("ana", `/tasks/${(await page("ana", request)).openTasks[0].id}/approve`);

    const { timeline } = await page("ben", request);
    expect(timeline.filter(({ kind }) => kind === "decided")).toMatchObject([
      { actor: { id: "ben" }, fate: "changed-since" },
      { actor: null, for: { id: "ben" }, automatic: "repeated", fate: "changed-since" },
      { actor: { id: "ana" }, fate: undefined },
    ]);
    expect(timeline.map(({ action }) => action)).toContainEqual({ kind: "changed-after-approval", fields: ["Amount"] });
  });

  test("a vote is not said to accept a step while its added signer has yet to sign", async () => {
    const request = await begin("signed", policy("count", { count: 1 }), ["ana", "cfo"]);
    await api.post("ana", `${request.task("ana")}/add-signers`, { users: ["ben"], position: "after" });
    const consequenceFor = async (person) =>
      (await page(person, request)).openTasks.find(({ may }) => may.decide).consequence.approved;
    expect(await consequenceFor("ana")).toBe("wait");
    await api.post("ana", `${request.task("ana")}/approve`, {});
    expect(await consequenceFor("ben")).toBe("accept");
    expect((await page("ben", request)).rounds[0].seats[0]).toMatchObject({ state: "open", awaitsSigners: true });
  });
});
