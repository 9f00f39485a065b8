import { createTranslator } from "next-intl";
import { beforeAll, expect, test } from "vitest";
import { sentenceTranslator } from "../../../common/engine-sentences.ts";
import { refusalText } from "../../../common/refusal-text.ts";
import { messages } from "../../../messages/index.ts";
import sentences from "../../../messages/zh-CN/sentences.json" with { type: "json" };
import { servicesOver } from "../../../server/boot/services.ts";
import { onDatabase } from "../../support/databases.js";
import { bpmn, chain, element, end, form, start, translating, userTask } from "../../support/models.js";
import { usePost } from "../notifications/support.js";
import { approval } from "./drafts/support.js";

const chinese = {
  Claim: "报销",
  "Money that you laid out.": "报销垫付的费用。",
  Kind: "类别",
  "Pick the nearest": "选最接近的",
  Travel: "差旅",
  Costs: "明细",
  Price: "单价",
  Review: "审核",
  "Check the receipts.": "请核对发票。",
  Payment: "付款",
};
const entries = Object.entries(chinese).map(([of, text]) => ({ of, text }));

const claim = (key, translations, { review = "Review" } = {}) =>
  bpmn(
    { id: key, name: "Claim" },
    element("documentation", {}, "Money that you laid out."),
    translating({ "zh-CN": translations }),
    start(
      form(
        {
          name: "kind",
          label: "Kind",
          hint: "Pick the nearest",
          type: "choice",
          options: [{ value: "a", label: "Travel" }],
        },
        { name: "why", label: "constructor", type: "text" },
        { name: "costs", label: "Costs", type: "lines", columns: [{ name: "price", label: "Price", type: "number" }] },
      ),
    ),
    userTask("first", "ana", { name: review }, element("documentation", {}, "Check the receipts.")),
    userTask("second", "ben", { name: "Payment" }),
    end(),
    chain("start", "first", "second", "end"),
  ).replace("<startEvent", '<startEvent countersign:titleField="kind" countersign:summaryFields="kind"');

const variables = { kind: "a", why: "Review", costs: [{ price: 5 }] };
const found = (answer, texts) => texts.filter((text) => JSON.stringify(answer).includes(text));

onDatabase((database) => {
  const api = usePost(database, { rita: {}, ana: {}, ben: {} });
  const reader = async (id, language) => ({ ...(await api.viewer(id)), language });
  const processId = async (key) => (await api.context.prisma.process.findFirstOrThrow({ where: { key } })).id;
  let services;

  beforeAll(async () => {
    services = servicesOver(api.context);
    await api.publish(claim("claim", entries), { everyoneMayStart: true });
  });

  test("forms, routes, requests, lists and records are in the reader's language, and what people typed is not", async () => {
    const { id } = await api.start("claim", { ...variables, why: "Mine" }, "rita");
    const read = async (language) => {
      const [rita, ana, admin] = await Promise.all(["rita", "ana", "admin"].map((each) => reader(each, language)));
      return [
        await services.startForm(rita, await processId("claim")),
        await services.routeAhead(rita, { processId: await processId("claim"), variables }),
        await services.listInbox(ana, { tab: "todo" }),
        await services.requestDetail(ana, id),
        await services.requestDetail(admin, id),
        await services.requestRecord(rita, id),
      ];
    };
    const [english, translated] = [await read("en"), await read("zh-CN")];
    expect(
      found(
        translated,
        Object.keys(chinese).map((text) => `"${text}`),
      ),
    ).toEqual([]);
    expect(found(translated, Object.values(chinese))).toEqual(Object.values(chinese));
    expect(found(english, Object.values(chinese))).toEqual([]);

    const typed = await api.start("claim", variables, "rita");
    const { fields } = await services.requestDetail(await reader("ana", "zh-CN"), typed.id);
    expect(fields[1]).toEqual({ name: "why", label: "constructor", value: { kind: "text", text: "Review" } });
  });

  test("what a Chinese reader does is stored as it is written, and the API translates only when asked", async () => {
    const request = await api.start("claim", variables, "rita");
    const taskId = request.tasks[0].id;
    await services.performTaskAction(await reader("ana", "zh-CN"), { taskId, action: "return", to: "requester" });
    const stored = await database.sql`select name from task where root_id = ${request.id} order by id`;
    expect(stored.map(({ name }) => name)).toEqual(["Review", "Revise and resubmit"]);
    const pack = await services.auditPack(await reader("admin", "zh-CN"), request.id);
    expect(JSON.stringify(pack.pack.events)).not.toMatch(/\p{Script=Han}/u);

    const names = async (headers) => (await api.get("rita", request.path, headers)).body.tasks.map(({ name }) => name);
    expect(await names({ "accept-language": "zh-CN" })).toContain("Revise and resubmit");
    expect(await names({ "countersign-language": "zh-CN" })).toContain("修改并重新提交");
    expect((await api.get("rita", request.path, { "countersign-language": "fr" })).status).toBe(400);
  });

  test("a page's refusal names people and steps, where a program's has their ids", async () => {
    await api.update("ana", { name: "Ana Silva" });
    const request = await api.start("claim", variables, "rita");
    const taskId = request.tasks[0].id;
    const t = createTranslator({ locale: "zh-CN", messages: messages["zh-CN"] });
    const told = async (id, name, input) => {
      const refusal = await services
        .perform(await reader(id, "zh-CN"), name, { taskId, ...input })
        .catch((error) => error);
      return refusalText(t, sentenceTranslator(sentences), refusal).text;
    };
    expect(await told("ana", "performTaskAction", { action: "delegate", to: "ana" })).toBe(
      "这项任务已经由 Ana Silva 处理，请选择其他人。",
    );
    expect(await told("rita", "decideTask", { action: "complete", override: false })).toBe("“审核”不是你的任务。");
    expect(await told("ana", "decideTask", { action: "complete", override: false, comment: "长".repeat(5001) })).toBe(
      "填写的内容过长，最多 5000 个字符。",
    );
    const { body } = await api.post("ana", `/tasks/${taskId}/delegate`, { to: "ana" });
    expect(body).toMatchObject({ code: "invalid-input", detail: "This task is already ana's." });
  });

  test("mail and notifications are in each reader's own language", async () => {
    await api.update("ana", { email: "ana@example.com" });
    await api.context.prisma.preference.create({ data: { personId: "ana", language: "zh-CN" } });
    await api.start("claim", variables, "rita");
    await api.deliver();
    const [{ subject, text }] = api.mailbox.mails;
    expect(found([subject, text], ["报销", "差旅", "类别", "审核", ...Object.keys(chinese)])).toEqual([
      "报销",
      "差旅",
      "类别",
      "审核",
    ]);
  });

  test("Try it ends alike in both languages, though an end's name says how, and Compare lists a changed translation", async () => {
    const ending = (text) =>
      bpmn(
        "ending",
        translating({ "zh-CN": [{ of: "Rejected", text }] }),
        start(),
        approval("vote", "Vote", ["ana"]),
        element("endEvent", { id: "end", name: "Rejected" }),
        chain("start", "vote", "end"),
      );
    await api.publish(ending("不予批准"));
    const admin = await reader("admin", "zh-CN");
    const { id: draftId } = await services.createProcessDraft(admin, { xml: ending("到此为止") });
    const trying = { draftId, requester: "rita", variables: {} };
    const { steps } = await services.tryDraft(admin, trying);
    const moves = [{ task: steps[0].tasks[0].id, action: "approve" }];
    expect((await services.tryDraft(admin, { ...trying, moves })).status).toBe("rejected");

    await api.publish(ending("到此为止"));
    const { differences } = await services.compareVersions(admin, { processId: await processId("ending") });
    expect(differences).toMatchObject([
      { name: "Chinese", lines: [{ label: "Rejected", before: "不予批准", after: "到此为止" }] },
    ]);
  });

  test("a translation follows a text that was reworded, with a warning", async () => {
    const placed = [{ of: "Review", text: "审核", at: ["first"] }];
    const { body } = await api.upload(claim("reworded", placed, { review: "First review" }));
    expect(JSON.stringify(body)).toContain("outdated-translation");
    const { id } = await api.start("reworded", variables);
    const { openTasks } = await services.requestDetail(await reader("ana", "zh-CN"), id);
    expect(openTasks.map(({ name }) => name)).toEqual(["审核"]);
  });
});
