import { folded } from "../../../common/department-tree.ts";
import type { Column } from "../../../common/import-columns.ts";

// What HR's files call their columns, in any letter case, and with any spaces or punctuation.

/** Each column's titles, in tiers. Where a file has several of them, the earliest tier is read. */
const titles: Record<Column, string[]> = {
  id: [
    "id, sign-in name, user id, user name, login, 登录名, 账号, 用户名",
    "login name, login id, account, account name, 帐号, 登录账号, 用户账号, 员工账号, 域账号, 用户id, 员工userid, 帳號",
    `employee id, employee no, employee number, employee code, emp id, emp no, emp code, staff id, staff no, staff number,
      staff code, personnel no, personnel number, worker id, person id, person number, associate id, payroll id, payroll number,
      工号, 员工工号, 员工编号, 员工号, 员工id, 员工编码, 职工号, 职工编号, 人员编号, 人员编码, 工號, 員工編號`,
  ],
  name: [
    "name, full name, display name, 姓名",
    "employee name, staff name, worker name, employee, worker, 员工姓名, 职工姓名, 人员姓名, 成员姓名, 真实姓名, 員工姓名",
    "legal name, 名字, 中文名, 中文姓名",
  ],
  firstName: ["first name, given name, given names, forename, legal first name, 名", "preferred first name"],
  lastName: ["last name, family name, surname, legal last name, 姓, 姓氏", "preferred last name"],
  otherName: [
    "other name, english name, chinese name, 英文名, 英文姓名, 中文名或英文名",
    "local name, native name, 外文名",
  ],
  email: [
    "email, email address, 邮箱, 电子邮箱",
    `work email, work email address, business email, company email, corporate email, office email, employee email,
      primary email, 企业邮箱, 工作邮箱, 公司邮箱, 办公邮箱, 员工邮箱`,
    "mail, 邮箱地址, 电子邮件, 邮件, 邮件地址, 郵箱, 電子郵件, 電郵",
  ],
  department: [
    "department, 部门",
    "department path, full department, 部门全路径, 部门全称, 部门路径",
    "dept, department name, dept name, home department, 所属部门, 所在部门, 部门名称, 任职部门, 主部门, 部門, 所屬部門",
    "org unit, organizational unit, organisational unit, 所属组织",
  ],
  head: [
    "head, department head, 部门负责人, 是否部门负责人",
    "head of department, is department head, dept head, 是否为部门负责人, 是否此部门主管, 是否部门主管, 部门主管, 部門負責人",
  ],
  // An id or an address tells two managers of the same name apart.
  manager: [
    "manager, manager id, reports to, 直属上级, 上级",
    `manager employee id, manager no, manager number, line manager id, supervisor id, reports to id, manager email,
      manager's email, line manager email, supervisor email, reports to email, 上级工号, 直属上级工号, 直属领导工号, 直属主管工号,
      主管工号, 上级账号, 上级邮箱, 直属上级邮箱, 上级id`,
    `line manager, direct manager, reporting manager, supervisor, direct supervisor, immediate supervisor, reporting to,
      manager name, line manager name, supervisor name, 直属领导, 直属主管, 直属经理, 直接上级, 直接主管, 直接领导, 上级领导,
      上级主管, 上级姓名, 直属上级姓名, 汇报对象, 汇报上级, 汇报人, 主管, 直屬主管, 直屬上級`,
  ],
  groups: ["groups, group, 用户组", "user groups, user group, member of, 所属用户组"],
  role: ["role, 角色", "system role, user role, 系统角色"],
  active: [
    "active, status, 在职, 状态",
    `employment status, employee status, staff status, worker status, work status, is active, 员工状态, 在职状态, 人员状态,
      任职状态, 雇佣状态, 工作状态, 是否在职, 在职情况, 員工狀態, 在職狀態, 狀態`,
    "account status, enabled, 账号状态",
  ],
  leftOn: [
    "leaving date, termination date, date of leaving, date left, exit date, last working day, 离职日期, 离职时间, 最后工作日, 離職日期",
  ],
};

export const plainWord = (word: string) =>
  folded(word)
    .replace("#", "no")
    .replace(/[^\p{L}\p{N}]/gu, "");

export interface Meaning {
  column: Column;
  /** The lowest wins. */
  rank: number;
  /** Set for one level of a department's path, such as 二级部门. */
  level?: number;
}

const known = new Map(
  Object.entries(titles).flatMap(([column, tiers]) =>
    tiers.flatMap((tier, rank) =>
      tier.split(",").map((title) => [plainWord(title), { column, rank } as Meaning] as const),
    ),
  ),
);

const levelled = /^(?:(.)级(?:部门|组织)|(?:department|dept)(?:level|l)(\d)|(?:level|l)(\d)(?:department|dept))$/;

function exactly(title: string): Meaning | undefined {
  const word = plainWord(title);
  const digit = levelled.exec(word)?.slice(1).find(Boolean) ?? "";
  const level = Number(digit) || "_一二三四五六七八九".indexOf(digit);
  return level > 0 ? { column: "department", rank: 9, level } : known.get(word);
}

const longestTitle = 200;
const betweenLanguages = /[/|\r\n]|(?<=\p{sc=Han})\s+(?=[a-z])|(?<=[a-z])\s+(?=\p{sc=Han})/iu;

/** Also of a title with a hint in brackets, or in both languages, though an exact one comes before it. */
export function meaningOf(title: string): Meaning | undefined {
  if (title.length > longestTitle) return undefined;
  const exact = exactly(title);
  if (exact) return exact;
  const bare = title.normalize("NFKC").replace(/[([【][^)\]】]*[)\]】]/g, "");
  const [first, ...others] = bare.split(betweenLanguages).flatMap((part) => exactly(part) ?? []);
  return first && others.every(({ column }) => column === first.column)
    ? { ...first, rank: first.rank + 10 }
    : undefined;
}

/** Parts of titles that we do not know, in the order in which they are tried. Null is for what never matters. */
const hints: [RegExp, Column | null][] = [
  [/phone|mobile|passport|marital|costcent|手机|电话|证|卡|婚|序号/, null],
  [/manager|supervis|superior|boss|reports?to|reporting|leader|上级(?!部门)|领导|主管|经理|汇报/, "manager"],
  [/department|dept|division|team|unit$|部门|组织|科室|团队/, "department"],
  [/mail|邮/, "email"],
  [/terminat|leaving|leftat|lefton|离职/, "leftOn"],
  [/status|active|employed|状态|在职/, "active"],
  [/name|姓名/, "name"],
  [/(?:id|no|nr|number|nummer|code)$|号|编码/, "id"],
];

/** What a title that is not known sounds like. */
export const hintOf = (title: string) =>
  hints.find(([part]) => part.test(plainWord(title.slice(0, longestTitle))))?.[1];
