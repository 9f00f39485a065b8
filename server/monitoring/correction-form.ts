import { portable } from "../../engine/base/json.ts";
import { peopleNamed } from "../directory/names.ts";
import { actorOf, requireManaged, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { wholeRequestFor } from "../requests/projection.ts";
import { isFile } from "../requests/views/integration-files.ts";
import { peopleIn } from "../requests/views/shown.ts";

export type CorrectionForm = Awaited<ReturnType<typeof correctionForm>>;

/** What an admin may correct in a request, with its present values. */
export async function correctionForm(context: Context, viewer: Viewer, id: string) {
  const requestId = parseInput(reference, id);
  const manager = await requireManaged(context, viewer, { requestId });
  const { request, instance, variable } = await wholeRequestFor(context, manager, requestId);
  // No input can hold an integration's file.
  const fields = request.correctableFields(actorOf(manager)).filter(({ name }) => !isFile(variable(name)?.declared));
  const storedIn = (name: string) => variable(name)?.value ?? null;
  const mentioned = fields.flatMap((field) => peopleIn(field, storedIn(field.name)));
  return {
    fields,
    values: Object.fromEntries(fields.map(({ name }) => [name, portable(storedIn(name))])),
    people: mentioned.map(await peopleNamed(context, instance.tenant, mentioned)),
    revision: instance.revision,
    tenant: instance.tenant,
  };
}
