import type { Role } from "../../platform/access.ts";
import { plainWord } from "./columns.ts";

// The words that a file's cells may use.

function meanings<Meaning>(table: [Meaning, string][]): (word: string) => Meaning | undefined {
  const known = new Map(
    table.flatMap(([meaning, words]) => words.split(",").map((word) => [plainWord(word), meaning] as const)),
  );
  // Only a word is stripped of its punctuation, or -1 would pass for 1 and 1.0 for 10.
  return (word) => known.get(/\p{L}/u.test(word) ? plainWord(word) : word.replace(/[.,]0+$/, ""));
}

export const roleOf = meanings<Role>([
  ["admin", "admin, administrator, 管理员"],
  ["auditor", "auditor, 审计员"],
  ["member", "member, user, employee, staff, 成员, 普通成员, 员工, 普通员工, 普通用户"],
]);

export const yesOrNo = meanings([
  [true, "yes, y, true, 1, 是"],
  [false, "no, n, false, 0, 否"],
]);

/** Someone on probation, on leave or serving notice still works here. Someone who is yet to start is left to the admin. */
export const statusOf = meanings([
  [
    true,
    `active, enabled, employed, current, permanent, full-time, part-time, probation, probationary, on probation, intern,
      on leave, maternity leave, parental leave, notice period, 在职, 正常, 启用, 在岗, 正式, 正式员工, 已转正, 转正, 试用, 试用期,
      实习, 实习期, 实习生, 休假, 产假, 病假, 待离职, 在職, 試用期`,
  ],
  [
    false,
    `deactivated, inactive, disabled, terminated, resigned, left, leaver, former, retired, dismissed, 离职, 已离职, 停用, 已停用,
      禁用, 退休, 已退休, 辞退, 辞职, 離職`,
  ],
]);

export const activeOrNot = (word: string) => yesOrNo(word) ?? statusOf(word);

/** What people write in a cell that has nothing to say. */
export const isFiller = (cell: string) =>
  /^([\p{Pd}−_/／\\.?？]+|n\/a|n\.a\.?|\(blank\)|[(（]空白?[)）]|暂无|不适用)$/iu.test(cell);

/** These too, except where they could be someone's name or id. */
export const isNothing = (cell: string) => isFiller(cell) || /^(none|null|nil|nan|无|空|無)$/i.test(cell);

const totals =
  /^((grand |sub-? ?)?totals?|sum|count|headcount|average)( (employees|people|staff|headcount|rows|records))?\s*([:(\d]|$)|^([合总小共]\s*计|汇总|总人数|共\s*\d)/i;
const notes =
  /^(notes?|source|remarks?)\s*:|^(exported|generated|printed|prepared|page) |^(备注|注|说明|制表|审核|导出|打印)\S{0,3}\s*[:：]/i;

/** The label of a row of totals, or the start of a note below the table. */
export const isLabel = (cell: string) => totals.test(cell) || notes.test(cell);

/** Also like "Sales Total", which could be a name as well. */
export const mayBeLabel = (cell: string) => isLabel(cell) || /(\stotal|[合总小]计|汇总):?$/i.test(cell);
