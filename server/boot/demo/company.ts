import type { Role } from "../../platform/access.ts";

// A sample company. Nobody in it exists.

export type Language = "en" | "zh-CN";
/** English, then Chinese. */
export type Words = readonly [string, string];

export const say = (words: Words, language: Language) => words[language === "en" ? 0 : 1];

interface SamplePerson {
  id: string;
  name: Words;
  job: Words;
  manager?: string;
  groups?: string[];
  role?: Role;
}

/** Managers come before their reports. */
// biome-ignore format: one person a line
export const people: SamplePerson[] = [
  { id: "victor", name: ["Victor Zhao", "赵建国"], job: ["CEO", "总经理"] },
  { id: "helen", name: ["Helen Lin", "林慧"], job: ["CFO", "财务总监"], manager: "victor", groups: ["committee"] },
  { id: "marcus", name: ["Marcus Reid", "周明"], job: ["Head of Engineering", "研发总监"], manager: "victor", groups: ["committee"] },
  { id: "priya", name: ["Priya Nair", "孙雅"], job: ["Head of Sales", "销售总监"], manager: "victor", groups: ["committee"] },
  { id: "tomas", name: ["Tomás Vidal", "吴涛"], job: ["Head of Operations", "运营总监"], manager: "victor", groups: ["committee"] },
  { id: "grace", name: ["Grace Okafor", "郑洁"], job: ["General Counsel", "法务总监"], manager: "victor", groups: ["committee", "legal"] },
  { id: "ada", name: ["Ada Moreno", "陈静"], job: ["Systems admin", "系统管理员"], manager: "tomas", role: "admin" },
  { id: "oscar", name: ["Oscar Lund", "何平"], job: ["Internal auditor", "内部审计"], manager: "victor", role: "auditor" },
  { id: "yuki", name: ["Yuki Mori", "高悦"], job: ["Controller", "财务经理"], manager: "helen", groups: ["finance"] },
  { id: "ben", name: ["Ben Carter", "马斌"], job: ["Accountant", "会计"], manager: "yuki", groups: ["finance"] },
  { id: "sofia", name: ["Sofia Rossi", "罗菲"], job: ["Cashier", "出纳"], manager: "yuki", groups: ["finance"] },
  { id: "daniel", name: ["Daniel Kim", "金丹"], job: ["Counsel", "法务"], manager: "grace", groups: ["legal"] },
  { id: "nora", name: ["Nora Haddad", "韩诺"], job: ["Buyer", "采购专员"], manager: "tomas", groups: ["procurement"] },
  { id: "ivan", name: ["Ivan Petrov", "彭毅"], job: ["Buyer", "采购专员"], manager: "tomas", groups: ["procurement"] },
  { id: "chloe", name: ["Chloe Martin", "许可"], job: ["People partner", "人事经理"], manager: "tomas", groups: ["people"] },
  { id: "wei", name: ["Wei Zhang", "张伟"], job: ["Engineer", "工程师"], manager: "marcus" },
  { id: "lena", name: ["Lena Fischer", "李娜"], job: ["Engineer", "工程师"], manager: "marcus" },
  { id: "omar", name: ["Omar Farouk", "方宇"], job: ["Test engineer", "测试工程师"], manager: "marcus" },
  { id: "emma", name: ["Emma Wilson", "王芳"], job: ["Account manager", "客户经理"], manager: "priya" },
  { id: "leo", name: ["Leo Santos", "刘洋"], job: ["Account manager", "客户经理"], manager: "priya" },
];

interface SampleDepartment {
  id: string;
  name: Words;
  parent?: string;
  /** The first is its head. */
  members: string[];
}

/** Each comes before those inside it. */
// biome-ignore format: one department a line
export const departments: SampleDepartment[] = [
  { id: "company", name: ["Sample Company", "示例公司"], members: ["victor", "oscar"] },
  { id: "engineering", name: ["Engineering", "研发部"], parent: "company", members: ["marcus", "wei", "lena", "omar"] },
  { id: "finance", name: ["Finance", "财务部"], parent: "company", members: ["helen"] },
  { id: "accounting", name: ["Accounting", "会计核算组"], parent: "finance", members: ["yuki", "ben", "sofia"] },
  { id: "legal", name: ["Legal", "法务部"], parent: "company", members: ["grace", "daniel"] },
  { id: "operations", name: ["Operations", "运营中心"], parent: "company", members: ["tomas", "ada"] },
  { id: "people", name: ["People", "人事部"], parent: "operations", members: ["chloe"] },
  { id: "procurement", name: ["Procurement", "采购部"], parent: "operations", members: ["nora", "ivan"] },
  { id: "sales", name: ["Sales", "销售部"], parent: "company", members: ["priya", "emma", "leo"] },
];

export const groups: Record<string, Words> = {
  committee: ["Committee", "采购委员会"],
  finance: ["Finance", "财务部"],
  legal: ["Legal", "法务部"],
  procurement: ["Procurement", "采购部"],
  people: ["People team", "人事部"],
};

/** The names and descriptions in examples/processes. */
export const chineseLabels = new Map(
  Object.entries({
    Purchase: "采购申请",
    "Equipment, software and services. The committee votes from ¥20,000, or if the budget is used up.":
      "设备、软件与服务。2 万元及以上或超出预算时，须经采购委员会会签。",
    "Check the budget": "查询预算",
    "Budget left afterwards": "扣除本单后的预算余额",
    "≥ 20,000, or over budget": "≥ 20,000 或超出预算",
    "Write to the ledger": "记入台账",
    "Tell the ordering system": "通知订货系统",
    Item: "采购内容",
    Amount: "金额",
    Supplier: "供应商",
    "Why it is needed": "申请事由",
    Manager: "直属上级",
    "Purchase committee": "采购委员会会签",
    "Place the order": "下单",
    "Order number": "订单号",
    "Expense claim": "费用报销",
    "Money that you spent for the company.": "报销因公垫付的费用。",
    Purpose: "报销事由",
    Category: "费用类型",
    Travel: "差旅",
    Meals: "餐饮",
    Supplies: "办公用品",
    "Who took part": "用餐人员",
    Expenses: "报销明细",
    "Paid for": "费用内容",
    Date: "发生日期",
    Receipt: "发票",
    Total: "合计",
    "Finance check": "财务审核",
    "Pay out": "付款",
    Leave: "请假",
    "Time off. More than five days also goes to the people team.": "申请休假。超过 5 天还须人事部审批。",
    "Type of leave": "假期类型",
    "Annual leave": "年假",
    "Sick leave": "病假",
    "Personal leave": "事假",
    Dates: "请假时间",
    "Doctor's note": "病假证明",
    Note: "备注",
    "People team": "人事部",
    Contract: "合同审批",
    "Legal and Finance review together. The CFO and the CEO sign from ¥100,000.":
      "法务与财务并行审核。10 万元及以上须财务总监和总经理签批。",
    Counterparty: "合同相对方",
    "Ends on": "到期日",
    Summary: "合同概要",
    "Contract text": "合同文本",
    "Cost centre": "成本中心",
    "Bank account": "收款账户",
    "Hidden from your manager and from Legal.": "直属上级和法务不可见。",
    "Legal review": "法务审核",
    "Finance review": "财务审核",
    "Executive sign-off": "高管签批",
    "Seal and file": "用印归档",
  }),
);
