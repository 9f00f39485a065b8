import type { AuditAction } from "../../common/audit-actions.ts";
import { audit, type Fields, type NewEntry } from "../audit-log/write.ts";
import type { Context } from "../platform/context.ts";
import { inParts, paced, partsOf } from "../platform/pacing.ts";
import type { Transaction } from "./changes.ts";
import { type KeyGiven, noteKeysGiven } from "./keyholders.ts";

// Compares the directory before and after a change, so that the audit log has what happened to each person, group and
// department, in the same words whichever door it came through.

/** What a change may touch. */
export interface Watched {
  actor: string | null;
  /** Present if a password link is being used. Anyone who has seen it may be doing that, and no admin sees a mailed one. */
  link?: { madeBy: string; through?: never } | { through: "mail"; madeBy?: never };
  details?: Fields;
  /** Service accounts too. */
  people?: string[];
  /** Of their members, only `people` are looked at. */
  groups?: { tenant: string; ids: string[] };
  departments?: string[];
}

interface Thing {
  kind: "person" | "service-account" | "group" | "department";
  tenant: string;
  id: string;
  fields: Fields & { name: string };
  /** Only compared. */
  passwordHash: string | null;
  hasWayIn: boolean;
}

/**
 * Call it under the directory's lock, before the change. The function that it gives comes last in the transaction. It
 * writes the entries, with `more`, and notes who has given whom a way in.
 */
export async function watch(context: Context, transaction: Transaction, watched: Watched) {
  const before = await thingsIn(transaction, watched);
  return async (more: NewEntry[] = []): Promise<void> => {
    const after = await thingsIn(transaction, watched);
    const all = new Map(before);
    await paced(after, ([key, thing]) => void all.set(key, thing));
    const entries = await paced(all, ([key, thing]) =>
      entriesOn(thing, before.get(key), after.get(key), watched).map((entry) => ({
        ...entry,
        tenant: thing.tenant,
        subject: thing.id,
        name: thing.fields.name,
        actor: watched.actor,
        details: watched.link ?? watched.details,
      })),
    );
    const giver = watched.link?.madeBy ?? watched.actor;
    const keys = await paced(after, ([key, thing]) => keysGiven(before.get(key), thing, watched));
    if (giver) for (const part of partsOf(keys)) await noteKeysGiven(context, transaction, giver, part);
    await audit(context, transaction, [...entries, ...more]);
  };
}

function entriesOn(
  { kind }: Thing,
  before: Thing | undefined,
  after: Thing | undefined,
  { link }: Watched,
): Pick<NewEntry, "action" | "before" | "after">[] {
  const entry = {
    action: `${kind}.${verbFor(before, after)}` as AuditAction,
    before: before && withoutStayers(before, after),
    after: after && withoutStayers(after, before),
  };
  return hasNewPassword(before, after)
    ? [entry, { action: link ? "person.password-link-used" : "person.password-set" }]
    : [entry];
}

/** With all of a group's members in each entry, filling it one by one would make the log grow as their square. */
function withoutStayers({ fields }: Thing, other: Thing | undefined): Fields {
  if (!Array.isArray(fields.members)) return fields;
  const others = new Set(other?.fields.members as string[] | undefined);
  return { ...fields, members: fields.members.filter((id) => !others.has(id as string)) };
}

function keysGiven(before: Thing | undefined, after: Thing, { link }: Watched): KeyGiven[] {
  if (after.kind !== "person") return [];
  const key = (way: KeyGiven["way"], how: KeyGiven["how"]): KeyGiven => ({
    personId: after.id,
    way,
    how: before ? how : "account-made",
    isFirst: !before?.hasWayIn,
  });
  return [
    ...(hasNewPassword(before, after) ? [key("password", link ? "password-link" : "password-set")] : []),
    // A new account counts without an address, because a provider can also find it by its name.
    ...(before?.fields.email === after.fields.email ? [] : [key("email", "email-set")]),
  ];
}

const hasNewPassword = (before?: Thing, after?: Thing) =>
  Boolean(after?.passwordHash) && after?.passwordHash !== before?.passwordHash;

function verbFor(before?: Thing, after?: Thing): string {
  if (!before) return "created";
  if (!after) return "deleted";
  if (before.fields.active === after.fields.active) return "changed";
  return after.fields.active ? "reactivated" : "deactivated";
}

/** In SQL and in parts, because an import names more people than Prisma can list in one query. */
async function thingsIn(transaction: Transaction, { people = [], groups, departments = [] }: Watched) {
  const watchedPeople = JSON.stringify(people);
  const things = [
    await inParts(
      departments,
      (ids) => transaction.$queryRaw<Thing[]>`
      select 'department' as kind, tenant, id, null as "passwordHash", false as "hasWayIn",
        json_build_object('name', name, 'otherName', other_name, 'parentId', parent_id, 'headId', head_id) as fields
      from department where id = any(${ids}::text[])`,
    ),
    await inParts(
      groups?.ids ?? [],
      (ids) => transaction.$queryRaw<Thing[]>`
      select 'group' as kind, tenant, id, null as "passwordHash", false as "hasWayIn", json_build_object('name', name, 'otherName', other_name, 'members', array(
        select person_id from membership where membership.tenant = person_group.tenant and group_id = id
          and (person_id in (select json_array_elements_text(${watchedPeople}::text::json))) is true order by 1)) as fields
      from person_group where tenant = ${groups?.tenant} and id = any(${ids}::text[])`,
    ),
    await inParts(
      people,
      (ids) => transaction.$queryRaw<Thing[]>`
      select 'person' as kind, tenant, id, password_hash as "passwordHash", coalesce(password_hash, sso_subject) is not null as "hasWayIn",
        json_build_object('name', name, 'otherName', other_name, 'email', email, 'roles', roles, 'active', active, 'managerId', manager_id,
          'departmentId', department_id, 'groups', array(select group_id from membership where person_id = id order by 1)) as fields
      from person where kind = 'person' and id = any(${ids}::text[])
      union all select 'service-account', tenant, id, null, false, json_build_object('name', name, 'mayOverride', may_override)
      from person where kind = 'service' and active and id = any(${ids}::text[])`,
    ),
  ];
  return new Map(things.flat().map((thing) => [`${thing.kind} ${thing.id}`, thing]));
}
