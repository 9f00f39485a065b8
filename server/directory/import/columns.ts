import { folded } from "../../../common/department-tree.ts";
import type { Role } from "../../platform/access.ts";

// The words that a file may use, in any letter case, and with any spaces, hyphens or underscores.

const plain = (word: string) => folded(word).replace(/[\s_*-]/g, "");

function meanings<Meaning>(table: [Meaning, string[]][]): (word: string) => Meaning | undefined {
  const known = new Map(table.flatMap(([meaning, words]) => words.map((word) => [plain(word), meaning] as const)));
  return (word) => known.get(plain(word));
}

export type Column = "id" | "name" | "email" | "department" | "head" | "manager" | "groups" | "role" | "active";

export const columnOf = meanings<Column>([
  ["id", ["id", "sign-in name", "user id", "user name", "login", "登录名", "账号", "用户名"]],
  ["name", ["name", "full name", "display name", "姓名"]],
  ["email", ["email", "email address", "邮箱", "电子邮箱"]],
  ["department", ["department", "部门"]],
  ["head", ["head", "department head", "部门负责人", "是否部门负责人"]],
  ["manager", ["manager", "manager id", "reports to", "直属上级", "上级"]],
  ["groups", ["groups", "group", "用户组"]],
  ["role", ["role", "角色"]],
  ["active", ["active", "status", "在职", "状态"]],
]);

export const roleOf = meanings<Role>([
  ["admin", ["admin", "administrator", "管理员"]],
  ["auditor", ["auditor", "审计员"]],
  ["member", ["member", "成员", "普通成员"]],
]);

const yes = ["yes", "y", "true", "1", "是"];
const no = ["no", "n", "false", "0", "否"];

export const yesOrNo = meanings([
  [true, yes],
  [false, no],
]);

export const activeOrNot = meanings([
  [true, [...yes, "active", "在职", "正常", "启用"]],
  [false, [...no, "deactivated", "inactive", "离职", "停用", "已停用"]],
]);
