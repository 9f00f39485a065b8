import { executionOfRow } from "../executions.ts";
import { date } from "../fields.ts";
import * as filters from "../query/filters.ts";
import * as find from "../query/finders.ts";
import { alwaysNull, type Finder, type Query, type Range, type Table, tenantId } from "../query/table.ts";
import { byVariable, variablesOf } from "../query/variables.ts";
import { processVariables } from "./instances.ts";
import { businessKeyFilters, definitionFilters, joinDefinition, joinInstance } from "./joins.ts";

const { filter, is, isIn, isKey, isNotIn, like, number, time, when, withList, withText } = filters;

/** A task that nobody acted on never reads as completed. */
export const wasDecided = "task.state in ('approved', 'rejected', 'completed')";

/** The columns that open and historic tasks share. */
export const taskColumns = {
  id: "task.id",
  name: "task.name",
  description: "task.description",
  assignee: "task.assignee",
  owner: "task.owner",
  parentTaskId: "task.parent_id",
  due: "task.due_at",
  followUp: "task.follow_up_at",
  priority: "task.priority",
  executionId: executionOfRow("task"),
  processInstanceId: "task.instance_id",
  processDefinitionId: "task.definition_id",
  taskDefinitionKey: "task.step",
  tenantId: tenantId("task.tenant"),
  taskState: `case when task.state = 'open' then 'Created' when ${wasDecided} then 'Completed' else 'Deleted' end`,
  ...alwaysNull("caseDefinitionId", "caseInstanceId", "caseExecutionId"),
};

export const taskFilters = {
  taskId: is("task.id"),
  processInstanceId: is("process_instance.id"),
  executionId: is(taskColumns.executionId),
  activityInstanceIdIn: isIn(taskColumns.executionId),
  taskDefinitionKey: is("task.step"),
  taskDefinitionKeyIn: isIn("task.step"),
  assigned: when("task.assignee is not null"),
  unassigned: when("task.assignee is null"),
  taskVariables: variablesOf("task.root_id", "coalesce(task.seat_id, task.token_id)"),
  processVariables,
  ...definitionFilters("task"),
  ...businessKeyFilters,
  ...filters.tenantFilters("task.tenant"),
};

export const taskRows = `task ${joinInstance("task")} ${joinDefinition("task")}`;

const offered = (condition: string, { isOn }: Query) =>
  isOn("includeAssignedTasks") ? condition : `task.assignee is null and (${condition})`;

const groupsOf = (user: string) =>
  `array(select group_id from (select * from membership where person_id = ${user} offset 0) own where own.tenant = task.tenant)`;

/** What both lists of tasks find in the same way. */
export const taskFinders = {
  byId: find.byKey,
  taskId: find.byKey,
  processInstanceId: find.byInstance,
  executionId: find.byInstance,
  activityInstanceIdIn: find.byInstance,
  processInstanceBusinessKey: find.byBusinessKey,
  processInstanceBusinessKeyIn: find.byBusinessKey,
  processVariables: byVariable,
  taskVariables: byVariable,
};

export const byParent: Finder = {
  isFew: true,
  ranges: (_, id, { bind }) => [{ requests: `select root_id from task where id = ${bind(id, "text")}` }],
};

/** The condition of the indexes on tasks that are open or wait for a signer. */
export const isUnfinished = "task.closed_at is null";
export const opened = "task.opened_at";

const held = find.byValue({ column: "task.assignee", order: opened, where: "task.state = 'open'" });

const shortlisted = (list: string, keys: string): Range => ({
  listed: `select id, at from shortlist where list = '${list}' and name = key.value`,
  keys,
  orders: [opened],
});

/** A model may name a group that the directory lacks, so each tenant that has a process is tried. */
const offeredToGroups = (groups: string) =>
  shortlisted(
    "offered-to-group",
    `select tenant || ' ' || name from (select distinct tenant from process) tenants, (${groups}) named (name)`,
  );

/** The shortlists lose a task once it is claimed. */
const claimed = (column: string, names: string): Range => ({
  where: `${isUnfinished} and task.assignee is not null and task.candidate_users || task.candidate_groups <> '{}'
    and task.${column} && array(${names})`,
});

const groupsOfEach = (users: string) => `select group_id from membership where person_id = any(array(${users}))`;

const byGroup: Finder = {
  ranges(_, value, query) {
    const groups = find.eachOf(value, query);
    return [
      offeredToGroups(groups),
      ...(query.isOn("includeAssignedTasks") ? [claimed("candidate_groups", groups)] : []),
    ];
  },
};

const byCandidate: Finder = {
  ranges(_, value, query) {
    const user = find.eachOf(value, query);
    const groups = groupsOfEach(user);
    const taken = [claimed("candidate_users", user), claimed("candidate_groups", groups)];
    return [
      shortlisted("offered", user),
      offeredToGroups(groups),
      ...(query.isOn("includeAssignedTasks") ? taken : []),
    ];
  },
};

const byInvolvement: Finder = {
  ranges(condition, value, query) {
    const user = find.eachOf(value, query);
    return [
      ...(held.ranges(condition, value, query) ?? []),
      shortlisted("offered", user),
      claimed("candidate_users", user),
    ];
  },
};

const byDueDate: Finder = {
  ranges: (condition) => [{ where: `${isUnfinished} and ${condition}`, orders: ["task.due_at"] }],
};

const delegationState = "upper(task.delegation)";

export const tasks: Table = {
  noun: "task",
  from: taskRows,
  stored: {
    name: "task",
    orders: [opened, "task.assignee"],
    finders: {
      ...taskFinders,
      taskIdIn: find.byKey,
      processInstanceIdIn: find.byInstance,
      parentTaskId: byParent,
      suspended: find.inSuspendedRequests,
      assignee: held,
      assigneeIn: held,
      owner: find.byValue({
        column: "task.owner",
        order: opened,
        where: "task.state = 'open' and task.owner is not null",
      }),
      involvedUser: byInvolvement,
      candidateUser: byCandidate,
      candidateGroup: byGroup,
      candidateGroups: byGroup,
      ...find.byVersion("task", { order: opened, where: isUnfinished }),
      dueBefore: byDueDate,
      dueAfter: byDueDate,
    },
  },
  where: () => `task.state = 'open' and ${isUnfinished}`,
  tenant: "task.tenant",
  columns: {
    ...taskColumns,
    created: "task.opened_at",
    delegationState,
    suspended: "process_instance.suspended",
    formKey: "task.form_key",
    ...alwaysNull("lastUpdated", "camundaFormRef"),
  },
  byId: taskFilters.taskId,
  filters: {
    ...taskFilters,
    taskIdIn: isIn("task.id"),
    processInstanceIdIn: isIn("process_instance.id"),
    assignee: isKey("task.assignee"),
    assigneeLike: like("task.assignee"),
    assigneeIn: isIn("task.assignee"),
    assigneeNotIn: isNotIn("task.assignee"),
    owner: isKey(taskColumns.owner),
    parentTaskId: is(taskColumns.parentTaskId),
    delegationState: is(delegationState),
    candidateUser: withText((user, query) =>
      offered(`${user} = any(task.candidate_users) or task.candidate_groups && ${groupsOf(user)}`, query),
    ),
    candidateGroup: withText((group, query) => offered(`task.candidate_groups @> array[${group}]`, query)),
    candidateGroups: withList((groups, query) => offered(`task.candidate_groups && ${groups}`, query)),
    withCandidateGroups: when((query) => offered("task.candidate_groups <> '{}'", query)),
    withoutCandidateGroups: when((query) => offered("task.candidate_groups = '{}'", query)),
    withCandidateUsers: when((query) => offered("task.candidate_users <> '{}'", query)),
    withoutCandidateUsers: when((query) => offered("task.candidate_users = '{}'", query)),
    involvedUser: withText((user) => `task.assignee = ${user} or ${user} = any(task.candidate_users)`),
    taskDefinitionKeyNotIn: isNotIn("task.step"),
    taskDefinitionKeyLike: like("task.step"),
    // Camunda ignores case in a task's name and description.
    name: withText((name) => `lower(task.name) = lower(${name})`),
    nameNotEqual: withText((name) => `lower(task.name) <> lower(${name})`),
    nameLike: like("task.name", "ilike"),
    nameNotLike: like("task.name", "not ilike"),
    description: withText((description) => `lower(task.description) = lower(${description})`),
    descriptionLike: like("task.description", "ilike"),
    priority: number("task.priority", "="),
    maxPriority: number("task.priority", "<="),
    minPriority: number("task.priority", ">="),
    dueDate: time("task.due_at", "="),
    due: time("task.due_at", "="),
    dueAfter: time("task.due_at", ">"),
    dueBefore: time("task.due_at", "<"),
    withoutDueDate: when("task.due_at is null"),
    followUpDate: time("task.follow_up_at", "="),
    followUp: time("task.follow_up_at", "="),
    followUpAfter: time("task.follow_up_at", ">"),
    followUpBefore: time("task.follow_up_at", "<"),
    followUpBeforeOrNotExistent: filter(
      date,
      (value, { bind }) => `task.follow_up_at is null or task.follow_up_at < ${bind(value, "timestamptz")}`,
    ),
    createdOn: time("task.opened_at", "="),
    created: time("task.opened_at", "="),
    createdAfter: time("task.opened_at", ">"),
    createdBefore: time("task.opened_at", "<"),
    ...filters.suspensionFilters("process_instance.suspended"),
  },
  lacks: `candidateGroupLike updatedAfter withCommentAttachmentInfo withTaskVariablesInReturn
    withTaskLocalVariablesInReturn caseInstanceId caseInstanceBusinessKey caseInstanceBusinessKeyLike caseDefinitionId
    caseDefinitionKey caseDefinitionName caseDefinitionNameLike caseExecutionId caseInstanceVariables
    processInstanceBusinessKeyExpression processInstanceBusinessKeyLikeExpression assigneeExpression
    assigneeLikeExpression ownerExpression candidateGroupExpression candidateGroupsExpression candidateUserExpression
    involvedUserExpression dueDateExpression dueAfterExpression dueBeforeExpression followUpDateExpression
    followUpAfterExpression followUpBeforeExpression followUpBeforeOrNotExistentExpression createdOnExpression
    createdAfterExpression createdBeforeExpression updatedAfterExpression`,
  takesOrQueries: true,
  sorts: {
    id: "task.id",
    instanceId: "task.instance_id",
    executionId: taskColumns.executionId,
    assignee: "task.assignee",
    created: "task.opened_at",
    dueDate: "task.due_at",
    followUpDate: "task.follow_up_at",
    description: "task.description",
    name: "task.name",
    nameCaseInsensitive: "lower(task.name)",
    priority: "task.priority",
    tenantId: "task.tenant",
  },
  order: [opened, "task.id"],
};
