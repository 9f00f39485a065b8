import type { Language } from "../../../engine/base/language.ts";
import type { Role } from "../../platform/access.ts";

// A sample company. Nobody in it exists.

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
