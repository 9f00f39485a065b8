import { z } from "zod";
import type { Actor } from "../../../../engine/host.ts";
import type { Context } from "../../../platform/context.ts";
import { anyText, identifier, integer, long, milliseconds, optional } from "../fields.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { externalTasks } from "../tables/external-tasks.ts";
import { variables } from "../values/read.ts";
import { bpmnError, errorDetailsIn, thrownOf } from "./failures.ts";

const options = { worker: true, statuses: { "lock-not-held": 400 } };

function command<Schema extends z.ZodType>(
  method: "POST" | "PUT",
  name: string,
  schema: Schema,
  run: (
    tasks: Context["engine"]["externalTasks"],
    task: { id: string; actor: Actor },
    body: z.output<Schema>,
  ) => Promise<void>,
) {
  return route(
    method,
    `/external-task/:id/${name}`,
    async ({ context, actor, param, body }) =>
      run(context.engine.externalTasks, { id: param("id"), actor }, await body(schema)),
    options,
  );
}

const worker = z.object({ workerId: identifier });
const results = worker.extend({ variables, localVariables: variables });
const resultsOf = ({ workerId, variables, localVariables }: z.output<typeof results>) => ({
  workerId,
  values: variables,
  localValues: localVariables,
});

// The engine cuts an error's text to fit, because a report of a failure must not itself fail.
const failure = results.extend({
  errorMessage: optional(anyText),
  errorDetails: optional(anyText),
  retries: optional(integer(0)),
  retryTimeout: optional(milliseconds(0)),
});

export const externalTaskRoutes = [
  ...queryRoutes("/external-task", externalTasks, options),
  route("GET", "/external-task/:id/errorDetails", errorDetailsIn(externalTasks), options),
  command("POST", "complete", results, (tasks, task, body) => tasks.complete({ ...task, ...resultsOf(body) })),
  command("POST", "failure", failure, (tasks, task, body) => {
    const { errorMessage: error, errorDetails, retries = 0, retryTimeout: retryAfterMs = 0 } = body;
    return tasks.fail({ ...task, ...resultsOf(body), error, errorDetails, retries, retryAfterMs });
  }),
  command("POST", "bpmnError", bpmnError.extend(worker.shape), (tasks, task, body) =>
    tasks.throwBpmnError({ ...task, workerId: body.workerId, ...thrownOf(body) }),
  ),
  command("POST", "extendLock", worker.extend({ newDuration: milliseconds(1) }), (tasks, task, body) =>
    tasks.extendLock({ ...task, workerId: body.workerId, lockMs: body.newDuration }),
  ),
  command("POST", "lock", worker.extend({ lockDuration: milliseconds(1) }), (tasks, task, body) =>
    tasks.lock({ ...task, workerId: body.workerId, lockMs: body.lockDuration }),
  ),
  command("POST", "unlock", z.object({}), (tasks, task) => tasks.unlock(task)),
  command("PUT", "retries", z.object({ retries: integer(0) }), (tasks, task, body) =>
    tasks.change({ ...task, ...body }),
  ),
  command("PUT", "priority", z.object({ priority: long.transform(String) }), (tasks, task, body) =>
    tasks.change({ ...task, ...body }),
  ),
];
