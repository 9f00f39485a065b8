import { beforeAll, expect, test } from "vitest";
import { servicesOver } from "../../../server/boot/services.ts";
import { performRequestAction } from "../../../server/requests/commands/actions.ts";
import { basic, useApi } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  chain,
  end,
  exclusive,
  extensions,
  flow,
  form,
  serviceTask,
  start,
  stepSettings,
  userTask,
} from "../../support/models.js";

const access = (fields) =>
  extensions(stepSettings({ fields: Object.entries(fields).map(([name, access]) => ({ name, access })) }));
const hidden = "hidden";

const offer = bpmn(
  "offer",
  start(
    form(
      { name: "health", type: "text" },
      { name: "pay", type: "lines", columns: [{ name: "amount", type: "money", currency: "EUR" }] },
      { name: "total", type: "total", of: "pay", column: "amount" },
      { name: "why", type: "text", when: { field: "total", atLeast: 1000 } },
      { name: "papers", type: "files" },
      { name: "role", type: "text" },
    ),
  ),
  serviceTask("copy", "${total * 2}", { "flowable:resultVariable": "doubled" }),
  userTask(
    "team",
    "ana",
    { name: "Hire ${role} at ${total}, ${execution.getVariable('health')}" },
    access({ health: hidden, pay: hidden, papers: hidden }),
  ),
  userTask("budget", "ben", {}, access({ health: hidden, pay: hidden, total: "read-only" })),
  userTask("doctor", "doc", {}, access({ total: hidden, health: "editable" })),
  [exclusive("fit", "fit-unfit"), end()],
  [chain("start", "copy", "team"), chain("copy", "budget"), chain("copy", "doctor"), chain("team", "fit")],
  [flow("fit", "end", "${health > 1}"), end("unfit"), flow("fit", "unfit")],
);
/** Everything here is hidden at "team", directly or because it would give something hidden away. */
const secrets = ["asthma", "7001.25", "7301.75", "14603.5", "poached", "payslip"];

onDatabase((database) => {
  const people = Object.fromEntries(
    ["rita", "ana", "ben", "doc", "cy", "dee", "eve", "fay", "gus"].map((id) => [id, {}]),
  );
  const api = useApi(database, { ...people, audrey: { roles: ["auditor"] } });
  const ok = async (call) => {
    const { status, body } = await call;
    expect(status, body.detail).toBeLessThan(300);
  };
  let request;
  let file;

  beforeAll(async () => {
    await api.publish(offer, { everyoneMayStart: true });
    file = (await api.post("rita", "/files?name=payslip.pdf", "%PDF payslip")).body;
    const pay = [{ amount: "7001.25" }, { amount: "300.5" }];
    request = await api.start("offer", { role: "Cook", health: "asthma", pay, why: "poached", papers: [file] }, "rita");
    await ok(api.post("ben", `${request.task("ben")}/transfer`, { to: "cy" }));
    await ok(api.post("doc", `${request.task("doc")}/delegate`, { to: "eve" }));
    await ok(api.post("eve", `${request.task("doc")}/resolve`));
    await ok(api.post("cy", `${request.task("ben")}/subtask`, { to: "gus", name: "Check" }));
    await performRequestAction(api.context, await api.viewer("rita"), {
      requestId: request.id,
      action: "copy",
      users: ["dee"],
    });
    const [startsAt, endsAt] = [new Date(0), new Date("2999-01-01")];
    await api.context.prisma.standIn.create({
      data: { id: "s", personId: "doc", standInId: "fay", startsAt, endsAt, createdBy: "doc" },
    });
  });

  test.each([
    [["rita", "audrey", "admin"], "doubled health papers pay role total why"],
    [["ana", "dee"], "role"],
    [["ben", "cy", "gus"], "doubled papers role total why"],
    [["doc", "eve", "fay"], "health papers role"],
  ])("%j see %s", async (viewers, names) => {
    for (const person of viewers) {
      const { initiator: _, ...variables } = (await api.get(person, request.path)).body.variables;
      expect(Object.keys(variables).sort().join(" "), person).toBe(names);
    }
  });

  /** The data of the pages that show a request, and the answer of every GET in the API's own description. */
  async function everythingFor(person) {
    const [pages, viewer] = [servicesOver(api.context), await api.viewer(person)];
    const answers = [await pages.requestDetail(viewer, request.id), await pages.listDrafts(viewer)];
    for (const tab of ["todo", "done", "mine"]) answers.push(await pages.listInbox(viewer, { tab }));
    const { paths } = (await api.get(person, "/openapi.json")).body;
    const headers = { authorization: basic(person) };
    for (const path of Object.keys(paths).filter((path) => paths[path].get)) {
      for (const { id } of [request, file, ...request.tasks]) {
        const response = await api.app.request(`/api/v1${path.replace("{id}", id)}`, { headers });
        answers.push([...response.headers], await response.text());
      }
    }
    const text = JSON.stringify(answers);
    return secrets.filter((secret) => text.includes(secret));
  }

  test("no page and no answer holds a hidden value", async () => {
    expect(await everythingFor("rita")).toEqual(secrets);
    expect(await everythingFor("ana")).toEqual([]);
    expect(await everythingFor("dee")).toEqual([]);
    expect((await api.get("ana", "/inbox")).body.items[0].name).toBe("Hire Cook at …, …");
  });

  test("a search does not match a hidden value", async () => {
    const pages = servicesOver(api.context);
    const finds = async (person, tab, search) =>
      (await pages.listInbox(await api.viewer(person), { tab, search })).items.length;
    expect(await finds("ana", "todo", "cook")).toBe(1);
    for (const secret of secrets)
      expect([await finds("rita", "mine", secret), await finds("ana", "todo", secret)], secret).toEqual([1, 0]);
    expect(await finds("rita", "mine", file.sha256.slice(0, 8))).toBe(0);
  });

  test("a refusal neither quotes nor names a hidden field", async () => {
    const complete = async (person, body) => (await api.post(person, `${request.task("ana")}/complete`, body)).body;
    expect((await complete("admin")).detail).toContain("asthma");
    const stuck = await complete("ana");
    await ok(api.post("doc", `${request.task("doc")}/complete`, { variables: { health: "well" } }));
    const stale = await complete("ana", { revision: request.revision });
    expect([stuck.code, stale.code]).toEqual(["cause-withheld", "stale-revision"]);
    expect(JSON.stringify([stuck, stale])).not.toMatch(/asthma|health/);
  });
});
