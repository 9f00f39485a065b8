import type { Fragment, Sql } from "postgres";
import { grouped } from "../../../engine/base/grouped.ts";
import type { Namer } from "../../../engine/base/named.ts";
import { cannotPass } from "../../../engine/compile/checks/impossible-rule.ts";
import { type Finding, warning } from "../../../engine/model/finding.ts";
import {
  type FlowNode,
  isApproval,
  type ProcessModel,
  type UserTask,
  userTasksOf,
} from "../../../engine/model/graph.ts";
import { idsAmong, namingsIn, sourcesOf } from "../../../engine/model/namings.ts";
import { groupsNamed, peopleNamed } from "../../directory/names.ts";
import type { Context } from "../../platform/context.ts";
import { nameSql } from "../../platform/language.ts";
import type { Starters } from "../access.ts";

/** The people of a tenant, and who among them may start the process with a key. */
export interface Directory {
  context: Context;
  tenant: string;
  startersOf(key: string): Promise<Starters>;
}

export async function findingsAboutPeople(model: ProcessModel, directory: Directory): Promise<Finding[]> {
  if (!model.executable) return [];
  const { context, tenant } = directory;
  const steps = userTasksOf(model);
  const namings = grouped(
    namingsIn(model).filter(({ as }) => as !== "computed"),
    ({ node }) => node,
  );
  const peopleAt = (node: FlowNode) => [...new Set(namings.get(node)?.map(({ person }) => person))];
  const person = await peopleNamed(context, tenant, [...namings.keys()].flatMap(peopleAt));
  const groups = [...new Set(steps.flatMap((step) => idsOf(step, "group")))];
  const group = await groupsNamed(context, tenant, groups);
  const members = await membersOf(context.sql, tenant, groups);
  const findings = steps.flatMap((step) => [
    ...peopleAt(step).flatMap((id) => aboutPerson(step, person, id)),
    ...idsOf(step, "group")
      .filter((id) => !members.has(id))
      .map((id) => {
        const message = `The group "${group(id).name}" is unknown or has no active member, so the task will need an owner. Add members, or ask others.`;
        return warning(step, "empty-group", message, group(id).name);
      }),
    ...aboutGroupSize(step, members),
    ...(asksNobody(step) && !namings.get(step)?.some(({ as }) => as !== "initial")
      ? [warning(step, "nobody-asked", "It names nobody, so each task will need an owner. Say whom to ask.")]
      : []),
  ]);
  for (const node of namings.keys())
    if (node.type !== "userTask") findings.push(...peopleAt(node).flatMap((id) => aboutPerson(node, person, id)));
  for (const [rule, { kinds, title, lacking }] of superiors) {
    const asking = steps.filter(
      (step) => step.settings.whenNobody.kind === "wait" && sourcesOf(step).some(({ kind }) => kinds.includes(kind)),
    );
    if (!asking.length) continue;
    const names = await startersWhere(context, tenant, await directory.startersOf(model.id), lacking(context.sql));
    const message = `It asks the requester's ${title}, and these people may start it but have none: ${names}. Give them one, or say whom to ask when nobody is found.`;
    if (names) findings.push(...asking.map((step) => warning(step, rule, message, names)));
  }
  return findings;
}

const idsOf = (step: UserTask, kind: "person" | "group") => idsAmong(sourcesOf(step), kind);

/** A step with a listener or a collection is not reported, since either may name someone at run time. */
export function asksNobody(step: UserTask): boolean {
  const { countersign, assignee, candidateUsers, candidateGroups, multiInstance, taskListeners, settings } = step;
  if (settings.whenNobody.kind !== "wait") return false;
  if (countersign?.approvers) return !countersign.approvers.length;
  const named = [
    assignee ?? [],
    candidateUsers,
    candidateGroups,
    (countersign && multiInstance?.collection) ?? [],
  ].flat();
  return !named.length && taskListeners.every(({ kind }) => kind === "policy");
}

function aboutPerson(step: FlowNode, person: Namer, id: string): Finding | [] {
  const { name, known, deactivated, program } = person(id);
  if (deactivated)
    return warning(
      step,
      "deactivated-person",
      `${name} is deactivated. Name someone else, or hand their work over.`,
      name,
    );
  if (known || (program && step.type === "userTask" && !isApproval(step))) return [];
  return warning(
    step,
    "unknown-person",
    `There is no person "${name}". Spell the name as the directory does, add them to it, or name someone else.`,
    name,
  );
}

/** Whether the rule can pass with the groups as they are. The compiler checks a step that names only people. */
function aboutGroupSize(step: UserTask, members: Map<string, string[]>): Finding[] {
  const sources = step.countersign?.approvers ?? [];
  const groups = idsOf(step, "group");
  const isFixed = sources.every(({ kind }) => kind === "person" || kind === "group");
  if (!sources.length || !isFixed || !groups.length || groups.some((id) => !members.has(id))) return [];
  return cannotPass(step, [...idsOf(step, "person"), ...groups.flatMap((id) => members.get(id) ?? [])]);
}

async function membersOf(sql: Sql, tenant: string, groups: string[]): Promise<Map<string, string[]>> {
  const rows = await sql<{ id: string; members: string[] }[]>`
    select group_id as id, array_agg(person_id) as members from membership join person on person.id = person_id
    where membership.tenant = ${tenant} and group_id = any(${groups}::text[]) and kind = 'person' and active group by 1`;
  return new Map(rows.map(({ id, members }) => [id, members]));
}

/** `lacking` is a condition on `person` that agrees with reporting-lines.ts. */
const superiors = [
  [
    "no-manager",
    {
      kinds: ["manager", "managers"] as string[],
      title: "manager",
      lacking: (sql: Sql) => sql`not exists (with recursive above as (
          select id, manager_id, active from person boss where boss.id = person.manager_id
          union select boss.id, boss.manager_id, boss.active from above join person boss on boss.id = above.manager_id)
        select from above where active)`,
    },
  ],
  [
    "no-department-head",
    {
      kinds: ["department-head"] as string[],
      title: "department head",
      lacking: (sql: Sql) => sql`not exists (with recursive above as (
          select parent_id, head_id from department where department.id = person.department_id
          union select up.parent_id, up.head_id from above join department up on up.id = above.parent_id)
        select from above join person head on head.id = head_id where head.active and head.id <> person.id)`,
    },
  ],
] as const;

const mostNamed = 5;

async function startersWhere(context: Context, tenant: string, starters: Starters, condition: Fragment) {
  const { sql } = context;
  const rows = await sql<{ name: string }[]>`
    select ${nameSql(context, "person")} as name from person where tenant = ${tenant} and kind = 'person' and active and ${condition}
    and (${starters.everyoneMayStart} or id = any(${starters.starterPeople}::text[]) or id in (
      select person_id from membership where tenant = ${tenant} and group_id = any(${starters.starterGroups}::text[])))
    order by name limit ${mostNamed + 1}`;
  return rows.map(({ name }, index) => (index < mostNamed ? name : "…")).join(", ");
}
