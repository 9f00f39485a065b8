import { beforeAll, expect, test } from "vitest";
import { webhookEventTypes } from "../../../common/webhook-events.ts";
import { servicesOver } from "../../../server/boot/services.ts";
import { performRequestAction } from "../../../server/requests/commands/actions.ts";
import { basic } from "../../support/api.js";
import { onDatabase } from "../../support/databases.js";
import {
  bpmn,
  catchEvent,
  chain,
  element,
  end,
  exclusive,
  extensions,
  flow,
  form,
  serviceTask,
  showing,
  start,
  stepSettings,
  userTask,
} from "../../support/models.js";
import { usePost } from "../notifications/support.js";

const access = (fields) =>
  extensions(stepSettings({ fields: Object.entries(fields).map(([name, access]) => ({ name, access })) }));
const hidden = "hidden";

const offer = bpmn(
  "offer",
  showing({ name: "doubled", label: "Two years" }),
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
  [catchEvent("lab", element("messageEventDefinition", { messageRef: "results" })), chain("copy", "lab")],
  [exclusive("fit", "fit-unfit"), end()],
  [chain("start", "copy", "team"), chain("copy", "budget"), chain("copy", "doctor"), chain("team", "fit")],
  [flow("fit", "end", "${health > 1}"), end("unfit"), flow("fit", "unfit")],
)
  .replace("<startEvent", '<startEvent countersign:titleField="health" countersign:summaryFields="total why role"')
  .replace("<process", `${element("message", { id: "results", name: "Tested for ${health}" })}<process`);
/** Everything here is hidden at "team", directly or because it would give something hidden away. */
const secrets = ["asthma", "7001.25", "7301.75", "14603.5", "poached", "payslip"];

onDatabase((database) => {
  const people = Object.fromEntries(
    ["rita", "ana", "ben", "doc", "cy", "dee", "eve", "fay", "gus"].map((id) => [id, {}]),
  );
  const api = usePost(database, { ...people, audrey: { roles: ["auditor"] } });
  const ok = async (call) => {
    const { status, body } = await call;
    expect(status, body.detail).toBeLessThan(300);
  };
  let request;
  let file;
  const pay = [{ amount: "7001.25" }, { amount: "300.5" }];
  const values = { role: "Cook", health: "asthma", pay, why: "poached" };
  const secretsIn = (answers) => secrets.filter((secret) => JSON.stringify(answers).includes(secret));

  beforeAll(async () => {
    await api.publish(offer, { everyoneMayStart: true });
    file = (await api.post("rita", "/files?name=payslip.pdf", "%PDF payslip")).body;
    request = await api.start("offer", { ...values, papers: [file] }, "rita");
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
    for (const tab of ["todo", "done", "copied", "mine"]) answers.push(await pages.listInbox(viewer, { tab }));
    const { paths } = (await api.get(person, "/openapi.json")).body;
    const headers = { authorization: basic(person) };
    for (const path of Object.keys(paths).filter((path) => paths[path].get)) {
      for (const { id } of [request, file, ...request.tasks]) {
        const response = await api.app.request(`/api/v1${path.replace("{id}", id)}`, { headers });
        answers.push([...response.headers], await response.text());
      }
    }
    return secretsIn(answers);
  }

  test("no page and no answer holds a hidden value", async () => {
    expect(await everythingFor("rita")).toEqual(secrets);
    expect(await everythingFor("ana")).toEqual([]);
    expect(await everythingFor("dee")).toEqual([]);
    expect((await api.get("ana", "/inbox")).body.items[0].name).toBe("Hire Cook at …, …");
  });

  test("a list's title and summary, and the name of an awaited message, are each reader's own", async () => {
    const rowFor = async (person, tab) => {
      const { items } = await servicesOver(api.context).listInbox(await api.viewer(person), { tab });
      const { title, summary, waits } = items[0].request;
      return [title, summary.map(({ name }) => name).join(" "), waits[0].name];
    };
    expect(await rowFor("rita", "mine")).toEqual(["offer · asthma", "total why role", "Tested for asthma"]);
    expect(await rowFor("doc", "todo")).toEqual(["offer · asthma", "role", "Tested for asthma"]);
    expect(await rowFor("cy", "todo")).toEqual(["offer", "total why role", "…"]);
  });

  test("what gives out every value is refused to those from whom one is hidden", async () => {
    const paths = [
      `/engine-rest/process-instance/${request.id}/variables`,
      `/api/v1${request.path}/audit-pack`,
      "/api/v1/reports/requests.csv",
    ];
    for (const path of paths) {
      const read = (person) => api.app.request(path, { headers: { authorization: basic(person) } });
      expect(await (await read("admin")).text(), path).toContain("asthma");
      expect((await read("ana")).status, path).toBe(403);
    }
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
    expect((await complete("admin", { comment: "Away" })).detail).toContain("asthma");
    const stuck = await complete("ana");
    await ok(api.post("doc", `${request.task("doc")}/complete`, { variables: { health: "well" } }));
    const stale = await complete("ana", { revision: request.revision });
    expect([stuck.code, stale.code]).toEqual(["cause-withheld", "stale-revision"]);
    expect(JSON.stringify([stuck, stale])).not.toMatch(/asthma|health/);
  });

  test("that a hidden field was changed is told only to those who see it", async () => {
    const edited = async (person) => {
      const { timeline } = await servicesOver(api.context).requestDetail(await api.viewer(person), request.id);
      return [...new Set(timeline.flatMap(({ action }) => action?.fields ?? []))];
    };
    expect([await edited("rita"), await edited("ana")]).toEqual([["health"], []]);
  });

  test("mail, the bell and webhooks hold no field that any step hides, even for a reader who sees it", async () => {
    for (const id of ["rita", "ana", "doc"]) await api.update(id, { email: `${id}@example.com` });
    await ok(api.post("admin", "/webhooks", { url: api.receiver.url, events: webhookEventTypes }));
    const other = await api.start("offer", values, "rita");
    await ok(api.post("doc", `${other.task("doc")}/complete`, { variables: { health: "asthma, mild" } }));
    await ok(api.post("ana", `${other.path}/comment`, { comment: "Soon", mentions: ["rita"] }));
    await api.deliver();
    const mails = api.mailbox.take();
    const calls = api.receiver.take().map(({ body }) => JSON.parse(body));
    const bell = (await api.get("rita", "/notifications")).body.items;
    expect(mails.find(({ recipients }) => recipients.includes("rita@example.com")).text).toContain("Cook");
    expect(calls.map(({ type }) => type)).toEqual(expect.arrayContaining(["request.started", "task.decided"]));
    expect(bell).toMatchObject([{ kind: "mentioned" }]);
    expect(secretsIn([mails, calls, bell])).toEqual([]);
  });
});
