import { z } from "zod";
import { Refusal } from "../../engine/refusal.ts";
import type { Request } from "../../engine/request.ts";
import { actorOf, chosenTenant, isAdmin, mayStart, requireAdmin, requireVisible, type Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { comment, parseInput, reference, tenantName, values } from "../input.ts";
import type { Receipt } from "../receipts.ts";
import { hiddenFrom } from "./hidden-fields.ts";

export const starting = z.strictObject({
  process: reference,
  variables: values.nullish(),
  tenant: tenantName.optional(),
});
export type Starting = z.input<typeof starting>;

export async function startRequest(
  context: Context,
  viewer: Viewer,
  input: Starting,
  receipt?: Receipt<Request>,
): Promise<Request> {
  const { process: key, variables, ...rest } = parseInput(starting, input);
  const tenant = chosenTenant(viewer, rest.tenant);
  if (!isAdmin(viewer)) {
    const process = await context.prisma.process.findUnique({ where: { tenant_key: { tenant, key } } });
    if (process && !mayStart(viewer, process))
      throw new Refusal("forbidden", `You may not start the process "${key}".`);
  }
  return context.engine.start({
    process: key,
    tenant,
    actor: actorOf(viewer),
    form: variables ?? {},
    alongside: receipt?.alongside,
  });
}

export async function readRequest(context: Context, viewer: Viewer, id: string): Promise<Request> {
  const requestId = parseInput(reference, id);
  await requireVisible(context, viewer, { requestId });
  const request = await context.engine.request(requestId);
  const hidden = await hiddenFrom(context, viewer, requestId);
  return {
    ...request,
    variables: Object.fromEntries(Object.entries(request.variables).filter(([name]) => !hidden.has(name))),
  };
}

const cancelling = z.strictObject({ requestId: reference, comment });

export async function cancelRequest(
  { engine }: Context,
  viewer: Viewer,
  input: z.input<typeof cancelling>,
): Promise<void> {
  requireAdmin(viewer);
  await engine.cancel({ ...parseInput(cancelling, input), actor: actorOf(viewer) });
}
