import { z } from "zod";
import { isRefusal, Refusal } from "../../../../engine/base/refusal.ts";
import { activityTree } from "../activity-tree.ts";
import type { Call } from "../call.ts";
import { boolean, flag, optional } from "../fields.ts";
import { count, findColumns } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { executions } from "../tables/executions.ts";
import { instances } from "../tables/instances.ts";

/** These commands reach a whole request, which is more than a caller who names a called instance asks for. */
async function wholeRequest(call: Call) {
  const id = call.param("id");
  const { rootId } = await findColumns<{ rootId: string }>(call, instances, id, { rootId: "process_instance.root_id" });
  if (rootId === id) return { requestId: id, actor: call.actor };
  throw new Refusal(
    "invalid-input",
    `"${id}" was called by another process instance. Do this to its root, "${rootId}".`,
  );
}

const cancelling = z.object({ failIfNotExists: optional(boolean), skipSubprocesses: flag });

async function cancel(call: Call) {
  const { failIfNotExists = true, skipSubprocesses } = call.query(cancelling);
  try {
    const request = await wholeRequest(call);
    if (skipSubprocesses && (await count(call, instances, { superProcessInstance: request.requestId })).count)
      throw new Refusal("invalid-input", "skipSubprocesses is not supported: a called instance ends with its caller.");
    await call.context.engine.cancel(request);
  } catch (error) {
    const isGone = isRefusal(error) && (error.code === "not-found" || error.code === "request-ended");
    if (failIfNotExists || !isGone) throw error;
  }
}

export const instanceRoutes = [
  ...queryRoutes("/process-instance", instances),
  ...queryRoutes("/execution", executions),
  route("DELETE", "/process-instance/:id", cancel, { statuses: { "request-ended": 404 } }),
  route("PUT", "/process-instance/:id/suspended", async (call) => {
    const { suspended } = await call.body(z.object({ suspended: boolean }));
    await call.context.engine[suspended ? "suspend" : "resume"](await wholeRequest(call));
  }),
  route("GET", "/process-instance/:id/activity-instances", (call) => activityTree(call, call.param("id"))),
];
