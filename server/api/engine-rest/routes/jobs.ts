import { z } from "zod";
import type { JobChange } from "../../../../engine/host.ts";
import type { Call } from "../call.ts";
import { date, flag, integer, long, optional } from "../fields.ts";
import { find } from "../query/read.ts";
import { queryRoutes } from "../query/routes.ts";
import { route } from "../route.ts";
import { incidents } from "../tables/incidents.ts";
import { jobDefinitions } from "../tables/job-definitions.ts";
import { jobs } from "../tables/jobs.ts";
import { errorDetailsIn } from "./failures.ts";

const execute = ({ context, actor, param }: Call) => context.engine.jobs.execute({ jobId: param("id"), actor });

const changing = (name: string, schema: z.ZodType<JobChange>) =>
  route("PUT", `/job/:id/${name}`, async ({ context, actor, param, body }) =>
    context.engine.jobs.change({ jobId: param("id"), actor, ...(await body(schema)) }),
  );

const retries = z.object({ retries: integer(0), dueDate: optional(date) });
const dueDate = z.object({ duedate: date, cascade: flag.refine((isOn) => !isOn, "is not supported yet") });

export const jobRoutes = [
  ...queryRoutes("/job", jobs),
  ...queryRoutes("/incident", incidents),
  route("GET", "/job-definition/:id", (call) => find(call, jobDefinitions, call.param("id"))),
  route("GET", "/job/:id/stacktrace", errorDetailsIn(jobs)),
  // Camunda answers 404 to whatever its engine throws here.
  route("POST", "/job/:id/execute", execute, { statuses: { "wrong-state": 404, "cannot-continue": 404 } }),
  changing(
    "retries",
    retries.transform(({ retries, dueDate }) => ({ retries, dueAt: dueDate })),
  ),
  changing(
    "duedate",
    dueDate.transform(({ duedate }) => ({ dueAt: duedate })),
  ),
  changing("priority", z.object({ priority: long.transform(String) })),
];
