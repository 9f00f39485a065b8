import { expect, test } from "vitest";
import { onDatabase } from "../../support/databases.js";
import {
  chain,
  committee,
  definitions,
  element,
  extensions,
  loop,
  policy,
  start,
  step,
  straight,
  taskListener,
  userTask,
} from "../../support/models.js";
import { refusalOf, Story, useOffice } from "../../support/office.js";
import { inGbk } from "../../support/reading.js";
import { changePolicy } from "./publishing.js";

const five = { users: ["ana", "ben", "cy", "dee", "eli"] };
const people = (...ids) => ids.map((id) => ({ kind: "person", id }));
const anyOne = { policy: "count", settings: { count: 1 } };
const sixty = committee("budget", taskListener("complete", "x.PercPassTaskListener", { passPercent: "0.6" }));

const withPrefix = (xml) => xml.replace(/<(\/?)(\w+[\s>])/g, "<$1b:$2").replace("xmlns=", "xmlns:b=");
const alone = (...children) => straight("budget", userTask("vote", "old", { name: "审批 > 0" }, children));

onDatabase((database) => {
  const office = useOffice(database);
  const publish = async (file) => (await office.deploy(file, { discardSettings: true })).processes[0];
  const change = async (from, edit) => {
    const whole = { accept: "accept", reject: "reject", rejectionEndsRequest: false, sequential: false, ...edit };
    return (await changePolicy(office, from.definitionId, "vote", whole)).processes[0];
  };
  const begin = async (process, variables) =>
    new Story(office.engine, (await office.engine.start({ process, variables })).id);
  const textOf = async ({ definitionId }) =>
    Buffer.from((await office.repository.source(definitionId)).bytes).toString();

  test("60% becomes 2/3, and the open request keeps 60%", async () => {
    const first = await publish(sixty);
    const earlier = await begin("budget", five);
    await earlier.approve("ana");
    const second = await change(first, { policy: "percentage", settings: { share: "2/3" } });
    const later = await begin("budget", five);
    await later.approve("ana");
    for (const request of [earlier, later]) for (const person of ["ben", "cy"]) await request.approve(person);

    expect(second.version).toBe(first.version + 1);
    expect(await earlier.open()).toEqual(["pay: clerk"]);
    expect(await later.open()).toEqual(["vote: dee", "vote: eli"]);
    expect(await textOf(first)).toBe(sixty);
  });

  test.each([
    ["a self-closing task", alone()],
    ["a task with documentation", alone(element("documentation", {}, "Read it"))],
    ["empty extensions", alone(extensions())],
    ["another listener", alone(extensions(taskListener("create", "${task.name}")))],
    ["a loop with a completion condition", alone(loop("users", { sequential: true, until: "${true}" }))],
    ["a prefix on BPMN's elements", withPrefix(alone())],
    ["our prefix bound to something else", alone().replace("urn:countersign:bpmn", "urn:other")],
    ["single quotes", alone(loop("users", { sequential: true })).replaceAll('"', "'")],
    ["a BOM and CRLF", `\uFEFF${alone(loop("users")).replaceAll("\n", "\r\n")}`],
    ["GBK", inGbk(alone())],
    ["UTF-16", Buffer.from(`\uFEFF${alone().replace("UTF-8", "UTF-16")}`, "utf16le")],
  ])("a file with %s takes a new rule, twice over", async (_, file) => {
    const approvers = people("ana", "b&<e>n", '"李"');
    const second = await change(await publish(file), { ...anyOne, approvers });
    const parallel = await begin("budget");
    expect(await parallel.open()).toEqual(["vote: ana", "vote: b&<e>n", 'vote: "李"']);
    expect(await parallel.approve("ana")).toMatchObject({ name: "审批 > 0", requestStatus: "approved" });

    await change(second, { policy: "designated", settings: { people: ["b&<e>n"] }, approvers, sequential: true });
    const inOrder = await begin("budget");
    await inOrder.reject("ana");
    expect(await inOrder.open()).toEqual(["vote: b&<e>n"]);
    expect(await inOrder.approve("b&<e>n")).toMatchObject({ requestStatus: "approved" });
  });

  test("taking the approvers away gives the step back to its assignee", async () => {
    const second = await change(await publish(alone()), { ...anyOne, approvers: people("ana", "ben") });
    await change(second, anyOne);
    expect(await (await begin("budget")).open()).toEqual(["vote: old"]);
  });

  test("the rest of the file stays as it was written", async () => {
    const file = sixty.replace("<endEvent", "<!-- 保留 -->\n\t<endEvent");
    const text = await textOf(await change(await publish(file), anyOne));
    expect(text.slice(0, text.indexOf("<countersign:task"))).toBe(file.slice(0, file.indexOf("<flowable:task")));
    expect(text.slice(text.indexOf("</userTask>"))).toBe(file.slice(file.indexOf("</userTask>")));
  });

  test("in a file of two processes, only the changed one gets a version", async () => {
    const file = definitions(
      element("process", { id: "first" }, start(), step("vote", policy("all-pass")), chain("start", "vote")),
      element("process", { id: "second" }, element("startEvent", { id: "begin" })),
    );
    await change(await publish(file), anyOne);
    const versions = await database.sql`select key, latest_version from process where key <> 'budget' order by key`;
    expect(versions.map(Object.values)).toEqual([
      ["first", 2],
      ["second", 1],
    ]);
  });

  test("a change to an outdated version, or to an impossible rule, publishes nothing", async () => {
    const first = await publish(sixty);
    const second = await change(first, anyOne);
    expect(await refusalOf(change(first, anyOne))).toMatchObject({ code: "stale-version" });
    const impossible = change(second, { policy: "percentage", settings: { share: "150%" } });
    expect(await refusalOf(impossible)).toMatchObject({ message: expect.stringContaining("150%") });
    expect((await change(second, anyOne)).version).toBe(second.version + 1);
  });
});
