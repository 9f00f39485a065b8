import { z } from "zod";
import { directoryLimits } from "../../../common/directory-limits.ts";
import { encodings } from "../../../common/encodings.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { actorOf, chosenTenant, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { parseInput, tenantName, text } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { changeDirectoryAs, type Transaction } from "../changes.ts";
import { bringBack } from "../deactivation.ts";
import { revokeStaleLinks } from "../passwords.ts";
import { watch } from "../recording.ts";
import { revokeStaleTokens } from "../tokens.ts";
import { type ImportFile, type Plan, planImport } from "./plan.ts";
import { readSheet } from "./sheet.ts";
import { type ImportSummary, summaryOf } from "./summary.ts";

export const importOptions = z.object({
  encoding: z.string().toLowerCase().pipe(z.enum(encodings)).default("utf-8"),
  tenant: tenantName.optional(),
  reactivate: text(directoryLimits.importBytes)
    .default("")
    .describe("The sign-in names, with commas, of the deactivated people whom the file may bring back"),
});
const importing = importOptions.extend({ bytes: z.instanceof(Uint8Array) });
type ImportInput = z.input<typeof importing>;

function opened(viewer: Viewer, input: ImportInput): ImportFile {
  const { bytes, encoding, tenant, reactivate } = parseInput(importing, input);
  const megabytes = directoryLimits.importBytes / 2 ** 20;
  if (bytes.length > directoryLimits.importBytes)
    throw new Refusal("too-large", `The file can have at most ${megabytes} MB.`, { megabytes });
  const confirmed = reactivate.split(",").map((id) => id.trim());
  return { tenant: chosenTenant(viewer, tenant), sheet: readSheet(bytes, encoding), confirmed };
}

export async function previewImport(context: Context, viewer: Viewer, input: ImportInput): Promise<ImportSummary> {
  const file = opened(viewer, input);
  return summaryOf(await planImport(context, context.prisma, file), file.sheet.ignoredColumns);
}

/** All of the file or none of it. People who are not in the file stay as they are. */
export async function importPeople(
  context: Context,
  viewer: Viewer,
  input: ImportInput,
  receipt?: Receipt<ImportSummary>,
): Promise<ImportSummary> {
  const file = opened(viewer, input);
  const { tenant, sheet } = file;
  const { summary, leavers } = await changeDirectoryAs(context, viewer, async (transaction) => {
    const plan = await planImport(context, transaction, file);
    const { problems } = plan;
    const [first] = problems;
    if (first) {
      const more = problems.length > 1 ? ` ${problems.length - 1} more under "problems".` : "";
      const cause = `${first.row ? `Row ${first.row}: ` : ""}${first.message}`;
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
    const summary = summaryOf(plan, sheet.ignoredColumns);
    await receipt?.storeWith(transaction, summary);
    await record([...entries, ...(await revokeStaleTokens(context, transaction, viewer))]);
    return { summary, leavers: plan.entries.filter(({ before, after }) => before?.active && !after.active) };
  });
  for (const { after } of leavers) await context.engine.leavers.passOn(after.id, actorOf(viewer));
  return summary;
}

async function write(transaction: Transaction, tenant: string, { entries, departments, groups, heads }: Plan) {
  await transaction.group.createMany({ data: groups.added.map((id) => ({ tenant, id, name: id })) });
  await transaction.department.createMany({
    data: departments.added.map(({ id, name, parentId }) => ({ tenant, id, name, parentId })),
  });
  const people = JSON.stringify(entries.map(({ after }) => after));
  // One statement, because a row may name a manager who is made by a later one.
  await transaction.$executeRaw`insert into person (tenant, id, name, email, roles, active, manager_id, department_id)
    select ${tenant}, * from json_to_recordset(${people}::text::json)
      as row(id text, name text, email text, roles text[], active boolean, "managerId" text, "departmentId" text)
    on conflict (id) do update set name = excluded.name, email = excluded.email, roles = excluded.roles,
      active = excluded.active, manager_id = excluded.manager_id, department_id = excluded.department_id,
      sign_in_epoch = person.sign_in_epoch + (person.active and not excluded.active)::int`;
  await transaction.$executeRaw`delete from membership
    where person_id in (select id from json_to_recordset(${people}::text::json) as row(id text))`;
  await transaction.$executeRaw`insert into membership (tenant, person_id, group_id)
    select ${tenant}, id, unnest(groups) from json_to_recordset(${people}::text::json) as row(id text, groups text[])`;
  await transaction.$executeRaw`update department set head_id = value
    from json_each_text(${JSON.stringify(Object.fromEntries(heads))}::text::json) where id = key`;
  await revokeStaleLinks(transaction);
}
