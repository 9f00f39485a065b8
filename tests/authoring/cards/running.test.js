import { expect, test } from "vitest";
import { blankHandling } from "../../../authoring/cards/blanks.ts";
import { templateRoles } from "../../../authoring/cards/templates.ts";
import { writeDesign } from "../../../authoring/cards/write/write.ts";
import { defaultStepSettings } from "../../../engine/model/step-settings.ts";
import { checkProcessDraft } from "../../../server/processes/drafts/check.ts";
import { createProcessDraft } from "../../../server/processes/drafts/drafts.ts";
import { listInbox } from "../../../server/requests/lists/inbox.ts";
import { requestDetail } from "../../../server/requests/views/detail.ts";
import { usePost } from "../../server/notifications/support.js";
import { onDatabase } from "../../support/databases.js";
import * as m from "../../support/models.js";
import { Story } from "../../support/office.js";
import { approval, designOf, onlyIf, person, reopened, template, text, together } from "./support.js";

onDatabase((database) => {
  const staff = { groups: ["staff"] };
  const api = usePost(database, { ana: staff, ben: staff, cy: staff, cfo: {}, rita: { managerId: "ana" } });
  const publish = (design) => api.publish(writeDesign(design), { everyoneMayStart: true });
  const start = async (design, form = {}) =>
    new Story(api.context.engine, (await api.start(await publish(design), form, "rita")).id);

  async function findingsIn(design) {
    const admin = await api.viewer("admin");
    const input = { xml: writeDesign(design), access: { everyoneMayStart: true } };
    const { id } = await createProcessDraft(api.context, admin, input);
    return (await checkProcessDraft(api.context, admin, id)).findings;
  }

  const templates = Object.keys(templateRoles).flatMap((name) => ["en", "zh-CN"].map((locale) => [name, locale]));
  test.each(templates)("the %s template in %s gets no findings, and reopens", async (name, locale) => {
    const design = template(name, locale);
    expect(await findingsIn(design)).toEqual([]);
    expect(reopened(design)).toEqual(design);
  });

  test("a draft's findings speak of its cards", async () => {
    await publish(designOf("needs", { fields: [text("sum", { type: "number", required: true })] }));
    const cards = [
      onlyIf("size", ["", "at-least", ""]),
      { kind: "call", id: "sub", name: "Sub", process: "needs", inputs: [{ target: "sum", source: "" }] },
      { kind: "copy", id: "tell", name: "Tell", people: [person("nobody")] },
    ];
    expect(await findingsIn(designOf("unfinished", { cards }))).toMatchObject([
      { elementId: "sizeYes", severity: "error", message: expect.stringMatching(/Finish the condition.$/) },
      { elementId: "sub", severity: "error", subject: "inputs" },
      { elementId: "tell", rule: "unknown-person" },
    ]);
  });

  const money = (currency) => ({ type: "money", currency });
  const choice = (...values) => ({ type: "choice", options: values.map((value) => ({ value, label: value })) });
  test.each([
    ["an amount in another currency", money("CNY"), money("USD"), money("CNY")],
    ["a choice with an option that it lacks", choice("big", "small"), choice("big", "huge"), choice("big")],
    ["text for a number", { type: "number" }, { type: "text" }, { type: "integer" }],
  ])("a call that passes %s is found", async (_, asked, wrong, right) => {
    await publish(designOf("asks", { fields: [text("x", asked)] }));
    const cards = [{ kind: "call", id: "sub", name: "Sub", process: "asks", inputs: [{ target: "x", source: "y" }] }];
    const passing = (field) => findingsIn(designOf("passes", { fields: [text("y", field)], cards }));
    expect([await passing(wrong), await passing(right)]).toMatchObject([[{ elementId: "sub", subject: "inputs" }], []]);
  });

  test("a rejection in a parallel branch ends the request, though the other branch has approved", async () => {
    const cards = [
      together([approval("legal", "ana")], [approval("finance", "ben")], [approval("tax", "cy")]),
      approval("cfo", "cfo"),
    ];
    const story = await start(designOf("both", { cards }));
    await story.approve("ana");
    await story.reject("ben");
    expect([await story.status(), await story.states("tax"), await story.states("cfo")]).toEqual([
      "rejected",
      ["cy not-needed"],
      [],
    ]);
  });

  const ending = (ends) => (key) =>
    writeDesign(designOf(key, { fields: [text("x")], cards: [onlyIf("if", ["x", "empty", ""], { ends })] }));
  const vote = (key) => m.straight(key, m.userTask("vote", "ana", {}, m.extensions(m.policy("all-pass"))));
  test.each([
    ["rejects by a vote that does not end it", vote, "reject", "rejected"],
    ["approves", vote, "approve", "running"],
    [
      "declares a rejection at its end",
      (key) => m.bpmn(key, m.start(), m.end("end", "rejected"), m.chain("start", "end")),
      "",
      "rejected",
    ],
    ["has a branch that ends as rejected", ending("rejected"), "", "rejected"],
    ["has a branch that ends as approved", ending("approved"), "", "running"],
  ])("a call goes on only if the called process is not rejected: it %s", async (_, fileOf, action, status) => {
    await api.publish(fileOf("callee"));
    const call = { kind: "call", id: "sub", name: "Sub", process: "callee", inputs: [{ target: "x", source: "" }] };
    const story = await start(designOf("caller", { cards: [approval("first", "ben"), call, approval("cfo", "cfo")] }));
    await story.approve("ben");
    if (action) await story[action]("ana");
    expect([await story.status(), await story.open()]).toEqual([status, status === "running" ? ["cfo: cfo"] : []]);
  });

  test("a copy tells each person once and lets them read, in nobody's name", async () => {
    const people = [{ kind: "group", id: "staff" }, person("ben"), { kind: "department-head" }];
    const story = await start(
      designOf("told", { cards: [approval("first", "cfo"), { kind: "copy", id: "tell", name: "Tell", people }] }),
    );
    expect((await api.get("ben", `/requests/${story.id}`)).status).toBe(404);
    await api.told();
    await story.approve("cfo");
    expect(await api.told()).toEqual(["ana informed", "ben informed", "cy informed", "rita ended"]);
    const ben = await api.viewer("ben");
    expect((await listInbox(api.context, ben, { tab: "copied" })).items.map(({ request }) => request.id)).toContain(
      story.id,
    );
    const { timeline } = await requestDetail(api.context, ben, story.id);
    expect(timeline.flatMap(({ action }) => action?.kind ?? [])).toEqual(["informed"]);
  });

  test("the title and summary fields are in lists and mail, but for what is hidden", async () => {
    const hiding = (...names) => ({
      settings: { ...defaultStepSettings, fields: names.map((name) => ({ name, access: "hidden" })) },
    });
    const fields = [text("unlisted"), text("what"), text("salary"), text("price", { type: "money", currency: "USD" })];
    const form = { unlisted: "UNLISTED", what: "Two\r\nBcc: desks", salary: "SECRET", price: "1250" };
    const heading = { fields, titleField: "what", summaryFields: ["price", "salary"] };
    for (const id of ["ana", "ben"]) await api.update(id, { email: `${id}@example.com` });
    async function shownBy(key, ...hidden) {
      const cards = [
        together(
          [approval("blind", "ana", hiding(...hidden))],
          [{ ...blankHandling("Sees"), holders: [person("ben")] }],
        ),
      ];
      const { id } = await start(designOf(key, { ...heading, cards }), form);
      const to = async (reader) => {
        const viewer = await api.viewer(reader);
        const { request } = (await listInbox(api.context, viewer, { tab: "todo" })).items.find(
          (row) => row.request.id === id,
        );
        expect((await requestDetail(api.context, viewer, id)).title).toBe(request.title);
        return [request.title, ...request.summary.map(({ name }) => name)];
      };
      await api.deliver();
      return { ana: await to("ana"), ben: await to("ben"), mails: api.mailbox.take() };
    }

    const first = await shownBy("Desks", "salary");
    expect([first.ana, first.ben]).toEqual([
      ["Desks · Two Bcc: desks", "price"],
      ["Desks · Two Bcc: desks", "price", "salary"],
    ]);
    const mail = {
      subject: expect.stringMatching(/^Desks · Two Bcc: desks #\d+ is waiting/),
      text: expect.stringContaining("price: $1,250.00"),
    };
    expect(first.mails).toMatchObject([mail, mail]);
    expect(JSON.stringify(first.mails)).not.toMatch(/SECRET|UNLISTED/);

    const second = await shownBy("Quiet", "what");
    expect([second.ana[0], second.ben[0], second.mails.length]).toEqual(["Quiet", "Quiet · Two Bcc: desks", 2]);
    expect(JSON.stringify(second.mails)).not.toContain("desks");
  });
});
