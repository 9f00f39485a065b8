import { is } from "../query/filters.ts";
import { alwaysNull, type Table } from "../query/table.ts";

const id = "event.root_id || ':' || event.sequence";

/** What people wrote on a task, or when they acted on it, newest first. */
export const comments: Table = {
  noun: "comment",
  from: "task join event on event.root_id = task.root_id cross join lateral (select event.text::jsonb as body) parsed",
  where: () => " body->>'task' = task.id and body->>'comment' is not null",
  tenant: "task.tenant",
  columns: {
    id,
    userId: "body->>'actor'",
    taskId: "task.id",
    processInstanceId: "task.instance_id",
    rootProcessInstanceId: "task.root_id",
    time: "event.at",
    message: "body->>'comment'",
    links: "'[]'::json",
    ...alwaysNull("removalTime"),
  },
  byId: is(id),
  filters: { id: is(id), taskId: is("task.id") },
  sorts: {},
  order: ["-event.sequence"],
};
