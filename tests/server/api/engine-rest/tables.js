import { definitions } from "../../../../server/api/engine-rest/tables/definitions.ts";
import { deployments } from "../../../../server/api/engine-rest/tables/deployments.ts";
import { executions } from "../../../../server/api/engine-rest/tables/executions.ts";
import { externalTasks } from "../../../../server/api/engine-rest/tables/external-tasks.ts";
import { historicActivities } from "../../../../server/api/engine-rest/tables/historic-activities.ts";
import { historicInstances } from "../../../../server/api/engine-rest/tables/historic-instances.ts";
import { historicTasks } from "../../../../server/api/engine-rest/tables/historic-tasks.ts";
import { historicVariables } from "../../../../server/api/engine-rest/tables/historic-variables.ts";
import { groups, users } from "../../../../server/api/engine-rest/tables/identity.ts";
import { incidents } from "../../../../server/api/engine-rest/tables/incidents.ts";
import { instances } from "../../../../server/api/engine-rest/tables/instances.ts";
import { jobs } from "../../../../server/api/engine-rest/tables/jobs.ts";
import { subscriptions } from "../../../../server/api/engine-rest/tables/subscriptions.ts";
import { tasks } from "../../../../server/api/engine-rest/tables/tasks.ts";

/** What each list is made from, by its path. */
export const tables = {
  "/deployment": deployments,
  "/process-definition": definitions,
  "/process-instance": instances,
  "/execution": executions,
  "/event-subscription": subscriptions,
  "/task": tasks,
  "/external-task": externalTasks,
  "/job": jobs,
  "/incident": incidents,
  "/history/process-instance": historicInstances,
  "/history/task": historicTasks,
  "/history/activity-instance": historicActivities,
  "/history/variable-instance": historicVariables,
  "/user": users,
  "/group": groups,
};
