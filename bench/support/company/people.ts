import type { Sql } from "postgres";
import type { NewEntry } from "../../../server/audit-log/write.ts";
import { hashPassword, passwordCost } from "../../../server/directory/passwords.ts";
import { password } from "../../workload.ts";

// The sample company's people are in teams of ten. `team0007-0` heads a team, and the group `team0007-desk` is its last three.

export const teamSize = 10;
export const teamName = (team: number) => `team${String(team).padStart(4, "0")}`;

/** In no team. `busy` has a part in a fixed share of all requests, so their own lists grow with the company. */
export const staff = { admin: "admin", auditor: "auditor", busy: "busy", standIn: "deputy", leaver: "leaver" };

const names = [
  "Wei Zhang",
  "李娜",
  "Omar Farouk",
  "王芳",
  "Lena Fischer",
  "刘洋",
  "Leo Santos",
  "陈静",
  "Yuki Mori",
  "高悦",
];

export async function addDirectory(sql: Sql, teams: number): Promise<void> {
  const all = Array.from({ length: teams }, (_, team) => teamName(team));
  const eachTeam = sql`unnest(${all}::text[]) with ordinality as teams (team, number)`;
  // Hashing is slow on purpose, so the sample people share one hash.
  const hash = await hashPassword(password, passwordCost);
  await sql`insert into person (id, name, roles, password_hash, active)
    select id, 'Sample ' || id, array[case when id in ('admin', 'auditor') then id else 'member' end], ${hash}, true
    from unnest(${Object.values(staff)}::text[]) id`;
  await sql`insert into department (id, tenant, name, parent_id) select 'company', '', 'Sample Company', null
    union all select team, '', 'Sample 部门 ' || number, 'company' from ${eachTeam}`;
  await sql`insert into person (id, name, email, roles, password_hash, manager_id, department_id)
    select team || '-' || (place - 1), name || ' ' || number, team || '-' || (place - 1) || '@example.com', '{member}', ${hash},
      case when place = 1 then ${staff.busy} else team || '-0' end, team
    from ${eachTeam}, unnest(${names}::text[]) with ordinality as places (name, place)`;
  await sql`update department set head_id = id || '-0' where parent_id is not null`;
  await sql`insert into person_group (id, name) select team || '-desk', 'Sample desk ' || number from ${eachTeam}
    union all values ('finance', 'Finance 财务部'), ('legal', 'Legal 法务部'), ('everyone', 'Everyone 全员')`;
  await sql`insert into membership (tenant, group_id, person_id)
    select '', department_id || '-desk', id from person where id ~ '-[789]$'
    union all select '', 'everyone', id from person
    union all select '', 'finance', id from person where id = ${staff.busy} or id ~ '^team000.-1$'
    union all select '', 'legal', id from person where id = ${staff.busy} or id ~ '^team000.-2$'`;
  await sql`insert into stand_in (id, person_id, stand_in_id, starts_at, ends_at, created_by)
    select gen_random_uuid(), absent, standing, now() - interval '1 day', now() + interval '7 days', absent from (
      select team || '-0', team || '-1' from ${eachTeam} where number % 10 = 0
      union all select ${staff.busy}, ${staff.standIn}) pairs (absent, standing)`;
}

/** Fifty entries, of which each `turn` has its own: sign-ins, and now and then a change by the admin. */
export const auditEntriesOf = (teams: number, turn: number) =>
  Array.from({ length: 50 }, (_, index): NewEntry => {
    const subject = `${teamName((50 * turn + index) % teams)}-${(turn + index) % teamSize}`;
    if (index % 25) return { tenant: "", subject, actor: subject, action: "person.signed-in" };
    const change = { before: { name: "Sample" }, after: { name: "示例" } };
    return { tenant: "", subject, actor: staff.admin, action: "person.changed", ...change };
  });
