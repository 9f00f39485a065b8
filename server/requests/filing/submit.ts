import { z } from "zod";
import { type Json, portable } from "../../../engine/base/json.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import type { ValueMap } from "../../../engine/base/value.ts";
import { carryOver } from "../../../engine/forms/carry-over.ts";
import type { Field } from "../../../engine/forms/field.ts";
import { actorOf, type Viewer } from "../../platform/access.ts";
import type { Context } from "../../platform/context.ts";
import { formValues, parseInput, reference } from "../../platform/input.ts";
import { startForm } from "../../processes/catalogue.ts";
import { namedRoute, type RouteStep } from "../../processes/route-preview.ts";
import { starting, startRequest } from "../commands/start.ts";
import { decideTask, decision } from "../commands/tasks.ts";
import { withoutHidden } from "../projection.ts";
import { withOwnCopies } from "./file-again.ts";
import { type Sent, sending, sendOnce } from "./submissions.ts";

const submitting = starting.extend({ ...sending.shape, definitionId: reference.optional() });

/** The newest version is the one that starts. Values that were typed into an older form must mean the same in it. */
async function refuseOutdated(context: Context, viewer: Viewer, definitionId: string, variables: ValueMap) {
  const typedIn = await context.prisma.definition.findUnique({
    where: { id: definitionId },
    select: { processId: true },
  });
  const newest = await startForm(context, viewer, typedIn?.processId ?? definitionId);
  if (newest.definitionId === definitionId) return;
  const fields = (await context.engine.repository.compiled(definitionId)).model.start?.form ?? [];
  const { left } = carryOver(fields, newest.fields, portable(variables) as Record<string, Json>);
  const namesIn = (form: Field[]): string[] =>
    form.flatMap(({ name, editable, columns = [] }) =>
      editable ? [name, ...namesIn(columns).map((column) => `${name}.${column}`)] : [],
    );
  const unasked = namesIn(newest.fields).filter((name) => !namesIn(fields).includes(name));
  const changed = [...left.map(({ field }) => field.name), ...unasked];
  if (!changed.length) return;
  const problems = changed.map((field) => ({ field, problem: "unknown", limit: "" }));
  throw new Refusal("invalid-form", "The form has changed since it was opened.", { problems });
}

export async function submitStartForm(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof submitting>,
): Promise<Sent> {
  const { key, draft, definitionId, variables: given, ...process } = parseInput(submitting, input);
  const variables = given ?? {};
  return sendOnce(context, viewer, { key, draft, variables }, async (alongside) => {
    if (definitionId) await refuseOutdated(context, viewer, definitionId, variables);
    const { id } = await withOwnCopies(context, viewer, variables, (variables) =>
      startRequest(
        context,
        viewer,
        { ...process, variables },
        { alongside: (connection, { id }) => alongside(connection, id) },
        // A program can handle a component's failure. A person cannot, so their request is kept for an admin to retry.
        { isStoredFirst: true },
      ),
    );
    return id;
  });
}

/** The version of the process whose form the viewer fills in again. Their task may be closed by now. */
export async function returnedTo({ sql }: Context, viewer: Viewer, taskId: string) {
  const [task] = await sql<{ definitionId: string; processId: string; tenant: string }[]>`
    select definition_id as "definitionId", process_id as "processId", task.tenant
    from task join definition on definition.id = definition_id
    where task.id = ${taskId} and kind = 'resubmit' and assignee = ${viewer.id}`;
  if (!task) throw new Refusal("not-found", "No request was returned to you with this task.");
  return task;
}

const resubmitting = decision.extend({ taskId: reference, draft: sending.shape.draft });

/** Its key is its task's id. */
export async function resubmitForm(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof resubmitting>,
): Promise<Sent> {
  const { draft, ...call } = parseInput(resubmitting, input);
  await returnedTo(context, viewer, call.taskId);
  return sendOnce(context, viewer, { key: call.taskId, draft, variables: call.variables ?? {} }, async (alongside) => {
    const { requestId } = await decideTask(
      context,
      viewer,
      { ...call, action: "complete", override: false },
      { alongside: (connection, { requestId }) => alongside(connection, requestId) },
    );
    return requestId;
  });
}

const asking = z.strictObject({ taskId: reference, variables: formValues });

/** Who would be asked if the viewer resubmitted with these values now. Nothing is stored. */
export async function routeAfterResubmitting(
  context: Context,
  viewer: Viewer,
  input: z.input<typeof asking>,
): Promise<RouteStep[]> {
  const { taskId, variables: form } = parseInput(asking, input);
  const { tenant } = await returnedTo(context, viewer, taskId);
  const preview = context.engine.previews.resubmission({ taskId, actor: actorOf(viewer), form, isUnfinished: true });
  return namedRoute(context, viewer, tenant, await withoutHidden(context, viewer, { taskId }, preview));
}
