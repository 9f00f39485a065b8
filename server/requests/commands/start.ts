import { z } from "zod";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { Request } from "../../../engine/host.ts";
import type { ProcessModel } from "../../../engine/model/graph.ts";
import {
  actorOf,
  chosenTenant,
  isAdmin,
  managesProcess,
  mayStart,
  oversees,
  type Starters,
  type Viewer,
} from "../../platform/access.ts";
import { withholdCause } from "../../platform/causes.ts";
import type { Context } from "../../platform/context.ts";
import { formValues, parseInput, reference, tenantName } from "../../platform/input.ts";
import type { Receipt } from "../../platform/receipts.ts";
import { fieldsAwaited, refuseAwaited } from "../../processes/route-fields.ts";
import { startedFor } from "../projection.ts";

export const starting = z.strictObject({
  process: reference,
  variables: formValues.nullish(),
  tenant: tenantName.optional(),
});
export type Starting = z.input<typeof starting>;

export async function startRequest(
  context: Context,
  viewer: Viewer,
  input: Starting,
  receipt?: Pick<Receipt<Request>, "alongside"> & Partial<Pick<Receipt<Request>, "aroundStart">>,
  { isStoredFirst = false } = {},
): Promise<Request> {
  const { process: key, variables, ...rest } = parseInput(starting, input);
  const tenant = chosenTenant(viewer, rest.tenant);
  let isMember = !oversees(viewer);
  let admit: ((model: ProcessModel) => Promise<void>) | undefined;
  if (!isAdmin(viewer)) {
    // Not through Prisma, which takes several times the CPU.
    const [process] = await context.together(
      () => context.sql<Starters[]>`
      select id, tenant, everyone_may_start as "everyoneMayStart", starter_people as "starterPeople",
        starter_groups as "starterGroups" from process where tenant = ${tenant} and key = ${key}`,
    );
    if (process && !mayStart(viewer, process))
      throw new Refusal("forbidden", `You may not start the process "${key}".`);
    if (process && managesProcess(viewer, process.id)) isMember = false;
    // Asked of the version that starts, which may be newer than any that was read here.
    admit = async (model) => refuseAwaited(await fieldsAwaited(context, viewer, process ?? { id: "", tenant }, model));
  }
  const start = (once = {}) =>
    context.engine.start({
      ...once,
      process: key,
      tenant,
      actor: actorOf(viewer),
      form: variables ?? {},
      admit,
      isStoredFirst,
      narrow: isMember ? (request, started) => startedFor(viewer, request, started) : undefined,
      alongside: receipt?.alongside,
    });
  const started = receipt?.aroundStart?.(context, start) ?? start();
  return isMember ? started.catch(withholdCause) : started;
}
