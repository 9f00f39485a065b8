import { is } from "../query/filters.ts";
import { alwaysNull, type Table, tenantId } from "../query/table.ts";
import { jobDefinitionId, jobs } from "./jobs.ts";

/** It is read from a job of its kind, which is enough for its one common use: to learn a job's activity. */
export const jobDefinitions: Table = {
  ...jobs,
  noun: "job definition",
  columns: {
    id: jobDefinitionId,
    processDefinitionId: "definition.id",
    processDefinitionKey: "process.key",
    activityId: "job.element_id",
    jobType: `case job.kind when 'start-timer' then 'timer-start-event' when 'timer' then 'timer-transition'
      else 'async-continuation' end`,
    jobConfiguration: "case when job.kind like 'async-%' then replace(job.kind, 'leave', 'after') end",
    suspended: "definition.suspended",
    tenantId: tenantId("job.tenant"),
    deploymentId: "(select deployment_id from resource where resource.id = definition.resource_id)",
    ...alwaysNull("overridingJobPriority"),
  },
  stored: {
    name: "job",
    orders: [],
    finders: {
      byId: {
        ranges: (_, id, { bind }) => [
          {
            column: "job.definition_id",
            keys: `select id from definition where starts_with(${bind(id, "text")}, id || ':')`,
            orders: ["job.id"],
          },
        ],
      },
    },
  },
  present: undefined,
  byId: is(jobDefinitionId),
};
