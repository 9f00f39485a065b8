import { is, isKey, like, number, time, when } from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Finder, millisecondsBetween, type Table } from "../query/table.ts";
import {
  byParent,
  isUnfinished,
  opened,
  taskColumns,
  taskFilters,
  taskFinders,
  taskRows,
  wasDecided,
} from "./tasks.ts";

const deleteReason = `case when ${wasDecided} then 'completed' when task.closed_at is not null then 'deleted' end`;

const closed = "task.closed_at";

/** These two indexes have all of a person's tasks. Most are decided by their assignee, and so are in the inbox's. */
export const assigneeIndexes = [
  { column: "task.actor", where: "task.actor is not null" },
  { column: "task.assignee", where: "task.actor is distinct from task.assignee" },
];

const byAssignee: Finder = {
  ranges: (_, person, query) =>
    assigneeIndexes.map((index) => ({ ...index, keys: find.eachOf(person, query), orders: [closed] })),
};

/** The index of tasks' openings has the finished ones apart from the others. */
const byOpening = (keys: string) => ({ column: `(${isUnfinished})`, keys, orders: [opened] });
const everyTask = byOpening("values (false), (true)");
const byStart: Finder = { ranges: (where) => [{ ...everyTask, where }] };

/** No index has a version's tasks, so they come one process instance after another. */
const ofVersions: Finder = {
  ranges: (condition) => [
    {
      keys: find.versionsWhere("task", condition),
      listed: `select task.id, started_at as at from process_instance cross join lateral (select id, instance_id from task
        where root_id = process_instance.root_id offset 0) task where definition_id = key.value and instance_id = process_instance.id`,
      orders: ["(select started_at from process_instance where id = task.instance_id)"],
    },
  ],
};

const sortable = {
  activityInstanceId: taskColumns.executionId,
  startTime: "task.opened_at",
  endTime: "task.closed_at",
  duration: millisecondsBetween("task.opened_at", "task.closed_at"),
  deleteReason,
};

export const historicTasks: Table = {
  noun: "historic task",
  from: taskRows,
  stored: {
    name: "task",
    orders: [opened, closed, "task.id"],
    whole: everyTask,
    finders: {
      ...taskFinders,
      rootProcessInstanceId: find.byKey,
      taskParentTaskId: byParent,
      taskAssignee: byAssignee,
      ...find.byDefinition(ofVersions),
      unfinished: find.within(isUnfinished, opened),
      finishedAfter: find.asWritten(closed),
      finishedBefore: find.asWritten(closed),
      startedAfter: byStart,
      startedBefore: byStart,
      finished: { ranges: () => [byOpening("values (false)")] },
      processUnfinished: find.inRequests("select id from instance where status = 'running'"),
    },
  },
  tenant: "task.tenant",
  columns: {
    ...taskColumns,
    ...sortable,
    processDefinitionKey: "process.key",
    rootProcessInstanceId: "task.root_id",
    ...alwaysNull("caseDefinitionKey", "removalTime"),
  },
  byId: taskFilters.taskId,
  filters: {
    ...taskFilters,
    taskParentTaskId: is(taskColumns.parentTaskId),
    rootProcessInstanceId: is("task.root_id"),
    taskName: is("task.name"),
    taskNameLike: like("task.name"),
    taskDescription: is("task.description"),
    taskDescriptionLike: like("task.description"),
    taskDeleteReason: is(deleteReason),
    taskDeleteReasonLike: like(deleteReason),
    taskAssignee: isKey("task.assignee"),
    taskAssigneeLike: like("task.assignee"),
    taskOwner: is(taskColumns.owner),
    taskOwnerLike: like(taskColumns.owner),
    taskPriority: number("task.priority", "="),
    finished: when("task.closed_at is not null"),
    unfinished: when("task.closed_at is null"),
    processFinished: when("process_instance.ended_at is not null"),
    processUnfinished: when("process_instance.ended_at is null"),
    taskDueDate: time("task.due_at", "="),
    taskDueDateBefore: time("task.due_at", "<"),
    taskDueDateAfter: time("task.due_at", ">"),
    withoutTaskDueDate: when("task.due_at is null"),
    taskFollowUpDate: time("task.follow_up_at", "="),
    taskFollowUpDateBefore: time("task.follow_up_at", "<"),
    taskFollowUpDateAfter: time("task.follow_up_at", ">"),
    startedBefore: time("task.opened_at", "<="),
    startedAfter: time("task.opened_at", ">="),
    finishedBefore: time("task.closed_at", "<="),
    finishedAfter: time("task.closed_at", ">="),
    withCandidateGroups: when("task.candidate_groups <> '{}'"),
    withoutCandidateGroups: when("task.candidate_groups = '{}'"),
  },
  lacks: `taskInvolvedUser taskInvolvedGroup taskHadCandidateUser taskHadCandidateGroup caseInstanceId caseExecutionId
    caseDefinitionId caseDefinitionKey caseDefinitionName`,
  takesOrQueries: true,
  sorts: {
    ...sortable,
    taskId: "task.id",
    processDefinitionId: "task.definition_id",
    processInstanceId: "task.instance_id",
    executionId: taskColumns.executionId,
    taskName: "task.name",
    taskDescription: "task.description",
    assignee: "task.assignee",
    dueDate: "task.due_at",
    followUpDate: "task.follow_up_at",
    taskDefinitionKey: "task.step",
    priority: "task.priority",
    tenantId: "task.tenant",
  },
  order: [opened, "task.id"],
};
