import { z } from "zod";
import { Refusal } from "../../../../engine/base/refusal.ts";
import type { Call } from "../call.ts";
import { date, flag, identifier, integer, notSupported, optional, text } from "../fields.ts";
import { find, list } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { comments } from "../tables/comments.ts";
import { historicTasks } from "../tables/historic-tasks.ts";
import { tasks } from "../tables/tasks.ts";
import { variables } from "../values/read.ts";
import { writeValues, writingFor } from "../values/write.ts";
import { bpmnError, thrownOf } from "./failures.ts";

export const taskCall = ({ param, actor }: Call) => ({ taskId: param("id"), actor });

/** Camunda's status for a command on an unknown task. */
export const ifUnknown = { statuses: { "not-found": 500 } };

async function complete(call: Call) {
  const body = await call.body(z.object({ variables, withVariablesInReturn: flag, comment: optional(text(5000)) }));
  const { variables: typed, comment } = body;
  const after = await call.context.engine.integration.complete({ ...taskCall(call), typed, comment });
  return body.withVariablesInReturn ? writeValues(after, writingFor(call.context)) : undefined;
}

const assigning = (onlyIfFree: boolean) => async (call: Call) => {
  const { userId = null } = await call.body(z.object({ userId: optional(identifier) }));
  await call.context.engine.integration.assign({ ...taskCall(call), to: userId, onlyIfFree });
};

const unclaim = (call: Call) =>
  call.context.engine.integration.assign({ ...taskCall(call), to: null, onlyIfFree: false });

const editing = z.object({
  name: optional(text()),
  description: optional(text(100_000)),
  priority: optional(integer()),
  assignee: optional(identifier),
  due: optional(date),
  followUp: optional(date),
  tenantId: optional(identifier),
  owner: optional(identifier),
  delegationState: optional(text()),
  parentTaskId: optional(identifier),
  caseInstanceId: notSupported,
});

/** What is left out is cleared, apart from the name, which a task always has. */
async function replace(call: Call) {
  const body = await call.body(editing);
  const { name, description = null, priority = 0, assignee = null, due, followUp } = body;
  const task = await find(call, tasks, call.param("id"));
  for (const field of ["tenantId", "owner", "delegationState", "parentTaskId"] as const) {
    if ((body[field] ?? task[field]) !== task[field])
      throw new Refusal("invalid-input", `${field}: an update cannot change it.`);
  }
  const dates = { dueAt: due ?? null, followUpAt: followUp ?? null };
  await call.context.engine.integration.editTask({
    ...taskCall(call),
    name,
    description,
    priority,
    assignee,
    ...dates,
  });
}

const creating = editing.extend({
  id: optional(identifier),
  parentTaskId: z
    .custom((id) => id != null, "is needed: a task outside any request is not supported yet")
    .pipe(identifier),
  owner: notSupported,
  delegationState: notSupported,
});

async function createSubtask(call: Call) {
  const {
    id,
    parentTaskId: taskId,
    name = "Subtask",
    assignee = null,
    description,
    priority,
    due,
    followUp,
  } = await call.body(creating);
  await call.context.engine.integration.addSubtask({
    taskId,
    actor: call.actor,
    id,
    name,
    assignee,
    description,
    priority,
    dueAt: due,
    followUpAt: followUp,
  });
}

async function delegate(call: Call) {
  const { userId: to } = await call.body(z.object({ userId: identifier }));
  await call.context.engine.integration.delegate({ ...taskCall(call), to });
}

async function resolve(call: Call) {
  const { variables: values } = await call.body(z.object({ variables }));
  await call.context.engine.integration.resolve({ ...taskCall(call), values });
}

async function addComment(call: Call) {
  const { message: comment } = await call.body(z.object({ message: text(5000) }));
  const { requestId, sequence } = await call.context.engine.integration.comment({ ...taskCall(call), comment });
  const [created] = await list(call, comments, { taskId: call.param("id"), id: `${requestId}:${sequence}` });
  return created;
}

async function fail(call: Call) {
  await call.context.engine.integration.failTask({ ...taskCall(call), ...thrownOf(await call.body(bpmnError)) });
}

async function commentsOf(call: Call) {
  const { id } = await find(call, historicTasks, call.param("id"));
  return list(call, comments, { taskId: id });
}

export const taskRoutes = [
  ...queryRoutes("/task", tasks),
  route("PUT", "/task/:id", replace),
  route("GET", "/task/:id/comment", commentsOf),
  route("POST", "/task/create", createSubtask, ifUnknown),
  route("POST", "/task/:id/comment/create", addComment, ifUnknown),
  route("POST", "/task/:id/delegate", delegate, ifUnknown),
  route("POST", "/task/:id/resolve", resolve, ifUnknown),
  route("POST", "/task/:id/complete", complete, ifUnknown),
  route("POST", "/task/:id/claim", assigning(true), ifUnknown),
  route("POST", "/task/:id/assignee", assigning(false), ifUnknown),
  route("POST", "/task/:id/unclaim", unclaim, ifUnknown),
  route("POST", "/task/:id/bpmnError", fail, { statuses: { "task-closed": 404 } }),
];
