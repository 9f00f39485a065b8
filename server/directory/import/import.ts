import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { directoryLimits } from "../../../common/directory-limits.ts";
import { encodings } from "../../../common/encodings.ts";
import { importColumns } from "../../../common/import-columns.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { actorOf, chosenTenant, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, tenantName, text } from "../../platform/input.ts";
import { paced } from "../../platform/pacing.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { changeDirectoryAs, type Transaction } from "../changes.ts";
import { bringBack } from "../deactivation.ts";
import { revokeStaleLinks } from "../passwords.ts";
import { watch } from "../recording.ts";
import { revokeStaleTokens } from "../tokens.ts";
import { type ImportFile, type Plan, planImport } from "./plan.ts";
import { readPeopleSheet } from "./sheet.ts";
import { type ImportSummary, summaryOf } from "./summary.ts";

/** Like `Boss:manager,Phone:none`. A name can hold commas and colons, since it ends only where a meaning follows. */
function pairs<Meaning extends string>(meanings: readonly Meaning[]) {
  const ending = new RegExp(`:(${meanings.join("|")})(?:,|$)`);
  return text(20_000)
    .default("")
    .refine(
      (list) => list.split(ending).at(-1) === "",
      `must be like name:meaning, where a meaning is ${meanings.join(", ")}`,
    )
    .transform((list) => {
      const parts = list.split(ending);
      return parts.flatMap((part, index): [string, Meaning][] =>
        index % 2 ? [[parts[index - 1]?.trim() ?? "", part as Meaning]] : [],
      );
    });
}

export const importOptions = z.object({
  encoding: z.string().toLowerCase().pipe(z.enum(encodings)).default("utf-8"),
  tenant: tenantName.optional(),
  sheet: z.string().max(200).optional().describe("The name of the workbook's sheet"),
  columns: pairs([...importColumns, "none"]).describe("Columns by letter or title, like C:manager,Phone:none"),
  statuses: pairs(["active", "deactivated"]).describe(
    "Words of the status column, like Seconded:active,Gone:deactivated",
  ),
  reactivate: text(directoryLimits.importBytes)
    .default("")
    .describe("The sign-in names, with commas, of the deactivated people whom the file may bring back"),
});
const importing = importOptions.extend({ bytes: z.instanceof(Uint8Array) });
export type ImportInput = z.input<typeof importing>;

async function opened(viewer: Viewer, input: ImportInput): Promise<ImportFile> {
  const { bytes, tenant, reactivate, statuses, ...reading } = parseInput(importing, input);
  const megabytes = directoryLimits.importBytes / 2 ** 20;
  if (bytes.length > directoryLimits.importBytes)
    throw new Refusal("too-large", `The file can have at most ${megabytes} MB.`, { megabytes });
  const confirmed = reactivate.split(",").map((id) => id.trim());
  return { tenant: chosenTenant(viewer, tenant), sheet: await readPeopleSheet(bytes, reading), statuses, confirmed };
}

export async function previewImport(context: Context, viewer: Viewer, input: ImportInput): Promise<ImportSummary> {
  const file = await opened(viewer, input);
  return summaryOf(await planImport(context, context.prisma, file), file.sheet);
}

/** All of the file or none of it. People who are not in the file stay as they are. */
export async function importPeople(
  context: Context,
  viewer: Viewer,
  input: ImportInput,
  receipt?: Receipt<ImportSummary>,
): Promise<ImportSummary> {
  const file = await opened(viewer, input);
  const { tenant, sheet } = file;
  const { summary, leavers } = await changeDirectoryAs(context, viewer, async (transaction) => {
    const plan = await planImport(context, transaction, file);
    const { problems } = plan;
    const [first] = problems;
    if (first) {
      const more = problems.length > 1 ? ` ${problems.length - 1} more under "problems".` : "";
      const others = first.rows.length > 1 ? ` and ${first.rows.length - 1} more` : "";
      const cause = `${first.row ? `Row ${first.row}${others}: ` : ""}${first.message}`;
      throw new Refusal("invalid-input", `Nothing was imported. ${cause}${more}`, { problems });
    }
    const record = await watch(context, transaction, {
      actor: viewer.id,
      details: { through: "import" },
      people: plan.entries.map(({ after }) => after.id),
      groups: { tenant, ids: [...plan.groups.names.keys()] },
      departments: [...plan.departments.added.map(({ id }) => id), ...plan.heads.keys()],
    });
    const returning = plan.entries.filter(({ before, after }) => before?.active === false && after.active);
    const entries = await bringBack(
      transaction,
      viewer,
      returning.map(({ after }) => after.id),
    );
    await write(transaction, tenant, plan);
    const summary = await summaryOf(plan, sheet);
    await receipt?.storeWith(transaction, summary);
    await record([...entries, ...(await revokeStaleTokens(context, transaction, viewer))]);
    return { summary, leavers: plan.entries.filter(({ before, after }) => before?.active && !after.active) };
  });
  for (const { after } of leavers) await context.engine.leavers.passOn(after.id, actorOf(viewer));
  return summary;
}

async function write(transaction: Transaction, tenant: string, { entries, departments, groups, heads }: Plan) {
  // In SQL, because Prisma holds the thread while it builds a statement of many rows.
  await transaction.$executeRaw`insert into person_group (tenant, id, name)
    select ${tenant}, id, id from json_array_elements_text(${JSON.stringify(groups.added)}::text::json) id`;
  await transaction.$executeRaw`insert into department (tenant, id, name, parent_id) select ${tenant}, *
    from json_to_recordset(${JSON.stringify(departments.added)}::text::json) as row(id text, name text, "parentId" text)`;
  const changed = await paced(entries, ({ before, after }) =>
    isDeepStrictEqual(before, after) ? undefined : JSON.stringify(after),
  );
  const people = `[${changed.join()}]`;
  // One statement, because a row may name a manager who is made by a later one.
  await transaction.$executeRaw`with given as (select * from json_to_recordset(${people}::text::json) as row(
      id text, name text, "otherName" text, email text, roles text[], active boolean,
      "managerId" text, "departmentId" text, groups text[])),
    written as (
      insert into person (tenant, id, name, other_name, email, roles, active, manager_id, department_id)
      select ${tenant}, id, name, "otherName", email, roles, active, "managerId", "departmentId" from given
      on conflict (id) do update set name = excluded.name, other_name = excluded.other_name,
        email = excluded.email, roles = excluded.roles,
        active = excluded.active, manager_id = excluded.manager_id, department_id = excluded.department_id,
        sign_in_epoch = person.sign_in_epoch + (person.active and not excluded.active)::int),
    removed as (delete from membership using given where person_id = given.id and group_id <> all(groups))
    insert into membership (tenant, person_id, group_id) select ${tenant}, id, unnest(groups) from given
    on conflict do nothing`;
  await transaction.$executeRaw`update department set head_id = value
    from json_each_text(${JSON.stringify(Object.fromEntries(heads))}::text::json) where id = key`;
  await revokeStaleLinks(transaction);
}
