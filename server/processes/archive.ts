import { z } from "zod";
import { Refusal } from "../../engine/base/refusal.ts";
import { audit } from "../audit-log/write.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { findManagedProcess } from "./find.ts";
import { setProcessSuspended } from "./suspension.ts";

// An archived process is a suspended one that lists leave out. So no door starts it, and its requests go on.

const archiving = z.strictObject({ processId: reference, archived: z.boolean() });

export async function setProcessArchived(context: Context, viewer: Viewer, input: z.input<typeof archiving>) {
  const { processId, archived } = parseInput(archiving, input);
  const { process, definition } = await findManagedProcess(context, viewer, processId);
  if (archived === (process.archived && definition.suspended)) return;
  if (archived) await refuseCallers(context, process);
  await setProcessSuspended(context, viewer, { processId, suspended: archived, includeRequests: false });
  await context.prisma.$transaction(async (transaction) => {
    await transaction.process.update({ where: { id: processId }, data: { archived } });
    const action = archived ? "process.archived" : "process.unarchived";
    await audit(context, transaction, { tenant: process.tenant, actor: viewer.id, action, subject: process.key });
  });
}

/** A call to a suspended process fails, which would hold up the caller's requests. */
async function refuseCallers({ sql, engine }: Context, called: { id: string; tenant: string; key: string }) {
  const versions = await sql<{ id: string; name: string; tenant: string }[]>`
    select definition.id, name, tenant from process join definition on process_id = process.id
    where process.id <> ${called.id} and (tenant = ${called.tenant} or ${called.tenant} = '') and not deleted
      and (version = latest_version and not suspended
        or exists (select from instance where definition_id = definition.id and status = 'running' offset 0))
    order by name`;
  const summaryOf = await engine.repository.summaries(
    "summary",
    versions.map(({ id }) => id),
  );
  const callers = versions.filter(({ id, tenant }) =>
    summaryOf(id).calls.some(({ key, mayFallBack }) => key === called.key && (tenant === called.tenant || mayFallBack)),
  );
  if (!callers.length) return;
  // Another tenant's names are not for a process's own admin to learn.
  const own = callers.filter(({ tenant }) => tenant === called.tenant);
  const names = [...new Set(own.map(({ name }) => name)), ...(own.length < callers.length ? ["…"] : [])].join(", ");
  const message = `Other processes, or their requests in progress, call it: ${names}. Change or archive those first.`;
  throw new Refusal("still-called", message, { names });
}
