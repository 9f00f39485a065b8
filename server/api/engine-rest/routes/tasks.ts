import { z } from "zod";
import { Refusal } from "../../../../engine/refusal.ts";
import type { Call } from "../call.ts";
import { date, flag, identifier, integer, notSupported, optional, text } from "../fields.ts";
import { find, list } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { comments } from "../tables/comments.ts";
import { historicTasks } from "../tables/historic-tasks.ts";
import { tasks } from "../tables/tasks.ts";
import { variables } from "../values/read.ts";
import { writeValues } from "../values/write.ts";
import { bpmnError, thrownOf } from "./bpmn-error.ts";

export const taskCall = ({ param, actor }: Call) => ({ taskId: param("id"), actor });

/** Camunda's status for a command on an unknown task. */
export const ifUnknown = { statuses: { "not-found": 500 } };

async function complete(call: Call) {
  const body = await call.body(z.object({ variables, withVariablesInReturn: flag }));
  const after = await call.context.operations.complete({ ...taskCall(call), typed: body.variables });
  return body.withVariablesInReturn ? writeValues(after, false) : undefined;
}

const assigning = (onlyIfFree: boolean) => async (call: Call) => {
  const { userId = null } = await call.body(z.object({ userId: optional(identifier) }));
  await call.context.operations.assign({ ...taskCall(call), to: userId, onlyIfFree });
};

const unclaim = (call: Call) => call.context.operations.assign({ ...taskCall(call), to: null, onlyIfFree: false });

const editing = z.object({
  name: optional(text()),
  description: optional(text(100_000)),
  priority: optional(integer()),
  assignee: optional(identifier),
  due: optional(date),
  followUp: optional(date),
  tenantId: optional(identifier),
  owner: notSupported,
  delegationState: notSupported,
  parentTaskId: notSupported,
  caseInstanceId: notSupported,
});

/** What is left out is cleared, apart from the name, which a task always has. */
async function replace(call: Call) {
  const { name, description = null, priority = 0, assignee = null, due, followUp, tenantId } = await call.body(editing);
  const task = await find(call, tasks, call.param("id"));
  if (tenantId !== undefined && tenantId !== task.tenantId)
    throw new Refusal("invalid-input", "tenantId: a task cannot move to another tenant.");
  const dates = { dueAt: due ?? null, followUpAt: followUp ?? null };
  await call.context.operations.editTask({ ...taskCall(call), name, description, priority, assignee, ...dates });
}

async function fail(call: Call) {
  await call.context.operations.failTask({ ...taskCall(call), ...thrownOf(await call.body(bpmnError)) });
}

async function commentsOf(call: Call) {
  const { id } = await find(call, historicTasks, call.param("id"));
  return list(call, comments, { taskId: id });
}

export const taskRoutes = [
  ...queryRoutes("/task", tasks),
  route("PUT", "/task/:id", replace),
  route("GET", "/task/:id/comment", commentsOf),
  route("POST", "/task/:id/complete", complete, ifUnknown),
  route("POST", "/task/:id/claim", assigning(true), ifUnknown),
  route("POST", "/task/:id/assignee", assigning(false), ifUnknown),
  route("POST", "/task/:id/unclaim", unclaim, ifUnknown),
  route("POST", "/task/:id/bpmnError", fail, { statuses: { "task-closed": 404 } }),
];
