import { z } from "zod";
import { limits } from "../../engine/base/limits.ts";
import type { Named } from "../../engine/base/named.ts";
import { chosenTenant, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { requireAsSeen, seen } from "../platform/edits.ts";
import { otherName, parseInput, reference, text } from "../platform/input.ts";
import { type Page, pageOf, pageSize } from "../platform/paging.ts";
import { changeDirectoryAs } from "./changes.ts";
import { addMembers, groupKey, noSuchGroup } from "./groups.ts";
import { named } from "./names.ts";
import { watch } from "./recording.ts";
import { peopleWith } from "./search.ts";
import { storedNames } from "./sign-in-names.ts";

// A group's members a page at a time, and changes that name only who comes and goes, so that its size does not matter.

const listing = groupKey.extend({ search: text(200).default(""), after: reference.optional() });

export async function listMembers(
  { sql, language }: Context,
  viewer: Viewer,
  input: z.input<typeof listing>,
): Promise<Page<Named>> {
  const { id, tenant, search, after = "" } = parseInput(listing, input);
  const rows = await sql<{ id: string; name: string; otherName: string | null; active: boolean }[]>`
    select person.id, name, other_name as "otherName", active from membership join ${peopleWith(sql, search)} on person.id = person_id
    where membership.tenant = ${chosenTenant(viewer, tenant)} and group_id = ${id} and person_id > ${after}
    order by person_id limit ${pageSize + 1}`;
  return pageOf(
    rows.map((row) => named(row, language)),
    pageSize,
    (member) => member.id,
  );
}

const people = z.array(reference).max(limits.instances).default([]);
const changing = groupKey.extend({
  name: text(200).min(1).optional(),
  otherName: otherName(text(200)),
  seen,
  add: people,
  remove: people,
});

/** Other people's changes to the members stay as they are. */
export async function changeGroup(context: Context, viewer: Viewer, input: z.input<typeof changing>): Promise<void> {
  const change = parseInput(changing, input);
  const { id, name, otherName } = change;
  const tenant = chosenTenant(viewer, change.tenant);
  await changeDirectoryAs(context, viewer, async (transaction) => {
    const before = await transaction.group.findFirst({ where: { tenant, id } });
    if (!before) throw noSuchGroup(id);
    requireAsSeen({ name: before.name, otherName: before.otherName }, change);
    const add = await storedNames(transaction, change.add);
    const remove = await storedNames(transaction, change.remove);
    const watched = { actor: viewer.id, people: [...add, ...remove], groups: { tenant, ids: [id] } };
    const record = await watch(context, transaction, watched);
    await transaction.group.updateMany({ where: { tenant, id }, data: { name, otherName } });
    await transaction.membership.deleteMany({ where: { tenant, groupId: id, personId: { in: remove, notIn: add } } });
    await addMembers(transaction, { tenant, id }, add);
    await record();
  });
}
