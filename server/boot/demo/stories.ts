import type { RequestActing, TaskActing } from "../../requests/commands/actions.ts";
import type { Words } from "./company.ts";

/** A pair of words is translated, `inDays` is a date counted from the request's start, and a `pdf` is uploaded. */
export type SampleValue =
  string | Words | { inDays: number } | { pdf: Words } | { parts: Story["form"] } | { lines: Story["form"][] };

/** Who approves, or in full: who, what they do, their comment and their form. */
export type Decision = string | [string, "approve" | "reject" | "complete", Words?, Record<string, SampleValue>?];

type Without<Input, Key extends string> = Input extends unknown ? Omit<Input, Key> : never;

/** Anything else, on that person's task or on the request. */
export type Action = { by: string; says: Words } & (
  | { onTask: Without<TaskActing, "taskId" | "comment"> }
  | { onRequest: Without<RequestActing, "requestId" | "comment"> }
);

export interface Story {
  process: string;
  by: string;
  hoursAgo: number;
  form: Record<string, SampleValue>;
  acts: (Decision | Action)[];
}

const purchase = (item: Words, amount: string, supplier: Words, reason: SampleValue = "") => ({
  process: "purchase",
  form: { item, amount, supplier, reason },
});
const receipt: SampleValue = { pdf: ["Sample receipt", "示例发票"] };
const expense = (purpose: Words, category: string, ...paid: [Words, string][]) => ({
  process: "expense",
  form: {
    purpose,
    category,
    guests: ["The sensor team, nine people", "传感器团队，共 9 人"] satisfies Words,
    expenses: {
      lines: paid.map(([what, amount], index) => ({ what, amount, receipt, spentOn: { inDays: index - 5 } })),
    },
  },
});
const leave = (kind: string, days: number, note: SampleValue = "") => ({
  process: "leave",
  form: { kind, note, period: { parts: { start: { inDays: 14 }, end: { inDays: 13 + days } } } },
});
const contract = (counterparty: Words, amount: string, summary: Words) => ({
  process: "contract",
  form: {
    counterparty,
    amount,
    summary,
    endsOn: { inDays: 365 },
    document: { pdf: ["Sample contract", "示例合同"] } satisfies SampleValue,
    costCentre: "CC-210",
    account: "0000 1234 5678 9000",
  },
});

const flights: Words = ["Flights", "往返机票"];
const hotel: Words = ["Hotel", "住宿"];
const taxis: Words = ["Taxis", "市内交通"];
const labSupplier: Words = ["Eastgate Instruments", "东门仪器"];
const officeSupplier: Words = ["Bluebell Office", "蓝铃办公"];
const softwareSupplier: Words = ["Lantern Software", "灯塔软件"];

/** Oldest first, with a request at every stage of every process. */
// biome-ignore format: one request in two lines
export const stories: Story[] = [
  { ...purchase(["Climate test chamber", "高低温试验箱"], "86000", labSupplier, ["We rent one for ¥9,000 a month.", "目前每月租金 9,000 元。"]),
    by: "omar", hoursAgo: 340, acts: ["marcus", "marcus", "tomas", ["helen", "approve", ["Pays for itself within a year.", "一年内即可回本。"]], ["nora", "complete", undefined, { orderNumber: "PO-2041" }]] },
  { ...expense(["Customer visit, Chengdu", "成都客户拜访"], "travel", [flights, "2140"], [hotel, "976"], [taxis, "152.50"]),
    by: "emma", hoursAgo: 300, acts: ["priya", "ben", ["sofia", "complete"]] },
  { ...purchase(["Espresso bar for the lobby", "大堂咖啡吧"], "48000", officeSupplier),
    by: "leo", hoursAgo: 270, acts: ["priya", "priya", ["helen", "reject", ["Not in this year's budget.", "今年没有这项预算。"]]] },
  { ...contract(["Redwood Logistics", "红杉物流"], "72000", ["Warehousing and delivery for a year.", "一年期仓储与配送服务。"]),
    by: "nora", hoursAgo: 240, acts: ["tomas", "daniel", "grace", "yuki", "ben", ["daniel", "complete"]] },
  { ...leave("annual", 3), by: "lena", hoursAgo: 200, acts: [["marcus", "approve", ["Enjoy the break.", "好好休息。"]]] },
  { ...expense(["Team dinner", "团队聚餐"], "meals", [["Dinner", "晚餐"], "2940"]),
    by: "wei", hoursAgo: 170, acts: [["marcus", "reject", ["Please use the team budget for this.", "请走团建经费。"]]] },
  { ...contract(["Northlight Medical", "北辰医疗"], "480000", ["120 sensors, delivered in three lots.", "传感器 120 套，分三批交付。"]),
    by: "emma", hoursAgo: 120, acts: ["priya", ["daniel", "approve", ["Liability is now capped at the contract's value.", "责任上限已改为合同金额。"]], "grace", "yuki", "sofia"] },
  { ...purchase(["Standing desks (6)", "升降桌（6 张）"], "13800", officeSupplier), by: "chloe", hoursAgo: 96, acts: ["tomas"] },
  { ...expense(["Trade fair, Shenzhen", "深圳展会差旅"], "travel", [flights, "2860"], [hotel, "2316"], [taxis, "236.80"]), by: "leo", hoursAgo: 80, acts: ["priya", "yuki"] },
  { ...leave("annual", 8, ["Visiting family.", "回家探亲。"]), by: "wei", hoursAgo: 70, acts: ["marcus"] },
  { ...contract(["Harbour Cloud", "海湾云"], "156000", ["Hosting and support, renewed for a year.", "云主机与技术支持续约一年。"]),
    by: "lena", hoursAgo: 52, acts: ["marcus", "daniel", "ben"] },
  { ...expense(["Investor meeting, Shanghai", "上海投资人会议"], "travel", [flights, "2900"], [hotel, "1280"]), by: "victor", hoursAgo: 46, acts: [] },
  { ...expense(["Audit season supplies", "年审办公用品"], "supplies", [["Archive boxes", "档案盒"], "264.20"], [["Toner", "硒鼓"], "420"]), by: "yuki", hoursAgo: 30, acts: [] },
  { ...purchase(["CRM licences (25)", "CRM 许可（25 个）"], "37500", softwareSupplier, ["The present licences end next month.", "现有许可下月到期。"]),
    by: "emma", hoursAgo: 28, acts: ["priya", "priya", ["tomas", "reject", ["Only 14 people signed in last quarter.", "上季度只有 14 人登录过。"]]] },
  { ...leave("personal", 2), by: "yuki", hoursAgo: 22, acts: [] },
  { ...expense(["Cables and adapters", "线材与转接头"], "supplies", [["USB-C cables", "USB-C 线"], "356"]), by: "omar", hoursAgo: 20, acts: ["marcus"] },
  { ...purchase(["Oscilloscopes (2)", "示波器（2 台）"], "64800", labSupplier, ["Both of ours failed calibration, and the new sensor board cannot be tested without them.", "现有两台均未通过校准，新传感器板无法测试。"]),
    by: "wei", hoursAgo: 9, acts: [["marcus", "approve", ["This blocks the March release.", "影响三月份的发布。"]], "marcus", ["tomas", "approve", ["The lowest of three quotes.", "三家比价中最低。"]], "grace"] },
  { ...contract(["Summit Tooling", "峰岭模具"], "88000", ["Moulds for the new sensor housing.", "新款传感器外壳模具。"]),
    by: "omar", hoursAgo: 8, acts: ["marcus", "daniel", { by: "yuki", onTask: { action: "return", to: "requester" }, says: ["This belongs to cost centre CC-340.", "成本中心应为 CC-340。"] },
      ["omar", "complete", ["Corrected.", "已更正。"], { costCentre: "CC-340" }], { by: "omar", onRequest: { action: "copy", users: ["wei"] }, says: ["For your planning.", "供排期参考。"] }] },
  { ...purchase(["Label printer", "标签打印机"], "4200", officeSupplier), by: "ivan", hoursAgo: 7,
    acts: [{ by: "tomas", onTask: { action: "add-signers", position: "before", users: ["marcus"] }, says: ["Would Engineering's old one do?", "研发部那台旧的还能用吗？"] }] },
  { ...expense(["Conference ticket", "技术大会门票"], "travel", [["Ticket", "门票"], "1800"]), by: "lena", hoursAgo: 6,
    acts: [{ by: "marcus", onTask: { action: "return", to: "requester" }, says: ["Please add the invoice, not the order page.", "请上传发票，而不是订单截图。"] }] },
  { ...expense(["Customer visit, Suzhou", "苏州客户拜访"], "travel", [taxis, "468"]), by: "leo", hoursAgo: 5,
    acts: [{ by: "leo", onRequest: { action: "comment", mentions: ["emma"] }, says: ["Emma came along.", "王芳同行。"] }] },
  { ...leave("personal", 1), by: "wei", hoursAgo: 4, acts: [{ by: "wei", onRequest: { action: "withdraw" }, says: ["The appointment has moved.", "预约改期了。"] }] },
  { ...purchase(["Build server", "构建服务器"], "29900", labSupplier), by: "lena", hoursAgo: 3, acts: [] },
  { ...leave("sick", 1), by: "omar", hoursAgo: 1, acts: [] },
];
