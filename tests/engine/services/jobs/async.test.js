import { expect, test } from "vitest";
import { everyRow, onDatabase } from "../../../support/databases.js";
import {
  bpmn,
  chain,
  committee,
  element,
  executionListener,
  extensions,
  flow,
  inCamunda,
  loop,
  policy,
  serviceTask,
  start,
  straight,
  userTask,
} from "../../../support/models.js";
import { refusalOf } from "../../../support/office.js";
import { useWorkshop } from "./workshop.js";

const noted = extensions(executionListener("start", "note"), executionListener("end", "note"));
const async = { "flowable:async": true };

onDatabase((database) => {
  const shop = useWorkshop(database);

  test.each([
    ["async", (xml) => xml, []],
    ["asyncBefore", inCamunda, []],
    ["asyncLeave", (xml) => xml, ["book start", "book execute"]],
    ["asyncAfter", inCamunda, ["book start", "book execute", "book end"]],
  ])("%s stops at its own place among the listeners", async (attribute, dialect, beforeJob) => {
    const book = serviceTask("book", "note", { [`flowable:${attribute}`]: true }, noted);
    const order = await shop.start(dialect(straight("order", book, userTask("pay", "clerk"))));
    expect(shop.notes).toEqual(beforeJob);
    expect(await order.open()).toEqual([]);

    expect(await shop.engine.runDueJobs()).toBe(1);
    expect(shop.notes).toEqual(["book start", "book execute", "book end"]);
    expect(await order.open()).toEqual(["pay: clerk"]);
  });

  test("asyncAfter makes a job for each flow that was chosen, and for no other", async () => {
    const model = bpmn(
      "order",
      start(),
      serviceTask("book", "note", { "flowable:asyncAfter": true }),
      ...[userTask("pay", "clerk"), userTask("ship", "sam"), userTask("audit", "ana")],
      ...[chain("start", "book", "pay"), flow("book", "ship", "${price > 1}"), flow("book", "audit", "${price > 99}")],
    );
    const order = await shop.start(inCamunda(model), { price: 5 });
    const jobs = await shop.jobsOf(order);
    expect(jobs).toHaveLength(2);

    await shop.jobs.execute({ jobId: jobs[1].id });
    expect(await order.open()).toEqual(["ship: sam"]);
    await shop.engine.runDueJobs();
    expect(await order.open()).toEqual(["ship: sam", "pay: clerk"]);
  });

  test("a request whose last element is asyncAfter runs until that job is done", async () => {
    const last = element("endEvent", { id: "end", "camunda:asyncAfter": true, "countersign:outcome": "rejected" });
    const order = await shop.start(inCamunda(bpmn("order", start(), last, chain("start", "end"))));
    expect(await order.status()).toBe("running");
    await shop.engine.runDueJobs();
    expect(await order.status()).toBe("rejected");
  });

  const asyncInstances = loop("users").replace("isSequential", 'flowable:asyncBefore="true" $&');
  test.each([
    ["Flowable holds each instance", (xml) => xml, async, loop("users"), ["sign start"], 2],
    ["Camunda holds the whole", inCamunda, async, loop("users"), [], 1],
    ["Camunda holds each instance if the loop says so", inCamunda, {}, asyncInstances, [], 2],
  ])("on a multi-instance task, %s", async (_, dialect, attributes, instances, beforeJobs, jobs) => {
    const model = straight("contract", userTask("sign", "${user}", attributes, noted, instances));
    const contract = await shop.start(dialect(model), { users: ["ana", "ben"] });
    expect(shop.notes).toEqual(beforeJobs);
    expect(await contract.open()).toEqual([]);

    expect(await shop.engine.runDueJobs()).toBe(jobs);
    expect((await contract.open()).sort()).toEqual(["sign: ana", "sign: ben"]);
    await contract.complete("ana");
    await contract.complete("ben");
    expect(await contract.status()).toBe("completed");
  });

  test("a loop that has had enough drops the jobs of its other instances", async () => {
    const instances = loop("users", { until: "${nrOfCompletedInstances == 1}" });
    const model = straight("quote", serviceTask("ask", "note", async, instances), userTask("pay", "clerk"));
    const quote = await shop.start(model, { users: ["a", "b", "c"] });
    expect(await shop.engine.runDueJobs()).toBe(1);
    expect(await quote.open()).toEqual(["pay: clerk"]);
  });

  const voteWith = (attribute) =>
    committee("budget", policy("count", { count: 2 })).replace('id="vote"', `$& flowable:${attribute}="true"`);
  const users = ["ana", "ben", "cy"];

  test("an async countersign step opens all its seats in one job", async () => {
    const budget = await shop.start(voteWith("async"), { users });
    expect(await budget.open()).toEqual([]);
    expect(await shop.engine.runDueJobs()).toBe(1);
    expect(await budget.open()).toEqual(["vote: ana", "vote: ben", "vote: cy"]);
  });

  test.each([
    ["asyncLeave", "approve", ["pay: clerk"], "running"],
    ["asyncLeave", "reject", [], "rejected"],
    ["asyncAfter", "approve", ["pay: clerk"], "running"],
    ["asyncAfter", "reject", [], "rejected"],
  ])("with %s, two who %s close the vote at once, and the job follows them", async (attribute, vote, open, status) => {
    const budget = await shop.start(voteWith(attribute), { users });
    await budget[vote]("ana");
    expect(await shop.jobsOf(budget)).toEqual([]);
    await budget[vote]("ben");
    expect(await refusalOf(budget.approve("cy"))).toMatchObject({ code: "task-closed" });
    expect([await budget.open(), await budget.status()]).toEqual([[], "running"]);

    expect(await shop.engine.runDueJobs()).toBe(1);
    expect([await budget.open(), await budget.status()]).toEqual([open, status]);
  });

  test("a call that is undone leaves no job", async () => {
    const model = bpmn(
      "order",
      start(),
      ...[userTask("check", "ana"), serviceTask("book", "note", async), serviceTask("warm", "note")],
      ...[serviceTask("ship", "work"), chain("start", "check", "book"), chain("check", "warm", "ship")],
    );
    const order = await shop.start(model);
    const before = await everyRow(database);
    shop.work = () => Promise.reject(new Error("no van"));
    expect(await refusalOf(order.complete("ana"))).toMatchObject({ code: "listener-failed" });
    expect(await everyRow(database)).toEqual(before);
    expect(await shop.engine.runDueJobs()).toBe(0);
  });

  test("the highest priority goes first, and an element's own replaces its process's", async () => {
    const model = (attributes) =>
      straight({ id: "order", "camunda:jobPriority": 5 }, serviceTask("book", "work", { ...async, ...attributes }));
    const done = [];
    shop.work = ({ getVariable }) => void done.push(getVariable("rank"));
    for (const rank of [-1, 9007199254740992n, 9007199254740993n, 4])
      await shop.start(model({ "camunda:jobPriority": "${rank}" }), { rank });
    await shop.start(model({}), { rank: "the process's" });
    await shop.engine.runDueJobs();
    expect(done).toEqual([9007199254740993n, 9007199254740992n, "the process's", 4, -1]);
  });

  test("a plugin sees one jobId in every attempt, another in the next job, and none outside a job", async () => {
    const seen = [];
    shop.work = ({ jobId }) => {
      if (seen.push(jobId) === 2) throw new Error("The bank is closed.");
    };
    const tasks = [serviceTask("a", "work"), serviceTask("b", "work", async), serviceTask("c", "work", async)];
    const [{ id }] = await shop.jobsOf(await shop.start(straight("order", ...tasks)));
    await shop.engine.runDueJobs();
    await shop.after("PT10S");
    expect(seen).toEqual([null, id, id, expect.any(String)]);
    expect(seen[3]).not.toBe(id);
  });
});
