import { viewers } from "../company/company.ts";

// The filters and sorts that people, task lists and consoles usually send. Those with "nothing" in them find nothing.

const { busy, member, manager } = viewers;
const words = (text: string) => text.trim().split(/\s+/);

const searches = ["nothing", "查无此项", "licences", "试验箱"];
const searching = searches.map((text) => `search=${text}`);

/** Tried on each route of `/api/v1` that has the parameter. */
export const usualParameters: Record<string, string[]> = {
  search: searches,
  process: ["{process}"],
  requester: [busy, "nothing"],
  holder: [busy, "nothing"],
  actor: ["admin", "nothing"],
  subject: [member, "nothing"],
  action: ["person", "person.changed", "group"],
  unread: ["true"],
  step: ["vote"],
};

export const usualPageQueries: Record<string, string[]> = {
  "/inbox": [
    "request={request}",
    ...["todo", "done", "copied", "mine"].flatMap((tab) => [
      `tab=${tab}`,
      ...searching.map((it) => `tab=${tab}&${it}`),
    ]),
  ],
  "/requests": [...searching, "process={processId}", ...words("status=running status=cancelled status=needs-owner")],
  "/operations": [
    ...["overdue", "failed", "suspended", "work", "log", "diagram"].map((view) => `view=${view}`),
    "process={processId}",
  ],
  "/people": searching,
  "/people/handover": [`person=${member}`],
  "/audit-log": ["search=nothing", "actor=admin"],
  "/processes/{processId}/policy": ["step=vote"],
  "/processes/{processId}/step": ["step=vote"],
};

const lastWeek = "{lastWeek}T00:00:00.000%2B0000";
const sorted = (names: string, filter = "") =>
  words(names).flatMap((name) =>
    ["asc", "desc"].map((order) => `${filter && `${filter}&`}sortBy=${name}&sortOrder=${order}`),
  );

const ofRequest = "processInstanceId={request}";
const ofProcess = words("processDefinitionKey={process} processDefinitionId={definition} processDefinitionKey=nothing");
const withValue = (name: string) => [`${name}=subject_eq_nothing`, `${name}=parts_eq_nothing,subject_like_%25a%25`];

export const usualEngineQueries: Record<string, string[]> = {
  "/task": [
    ofRequest,
    ...ofProcess,
    ...withValue("processVariables"),
    ...words(`assignee=${busy} assignee=nothing assigneeIn=${busy},${manager} candidateGroup=finance candidateGroup=team0000-desk
      candidateGroup=nothing candidateGroups=finance,legal candidateUser=${busy} candidateUser=${member} involvedUser=${busy}
      candidateGroup=finance&includeAssignedTasks=true unassigned=true active=true suspended=true taskDefinitionKey=pay
      processInstanceBusinessKey={businessKey} processInstanceIdIn={request} taskId={task} parentTaskId={task}
      executionId={request} dueBefore=${lastWeek} createdAfter=${lastWeek}`),
    ...sorted("created assignee"),
    ...sorted("created", `assignee=${busy}`),
    ...sorted("created", "candidateGroup=finance"),
    ...sorted("created", "processDefinitionKey={process}"),
    ...sorted("dueDate", `dueBefore=${lastWeek}`),
    ...sorted("dueDate priority name", `assignee=${manager}`),
    ...sorted("created name", ofRequest),
  ],
  "/history/task": [
    ofRequest,
    ...ofProcess,
    ...words(`taskAssignee=${busy} taskAssignee=nothing finished=true unfinished=true
      processInstanceBusinessKey={businessKey} taskId={task} finishedAfter=${lastWeek} startedAfter=${lastWeek}`),
    ...sorted("startTime endTime taskId"),
    ...sorted("endTime", `taskAssignee=${busy}&finished=true`),
    ...sorted("startTime", "unfinished=true"),
    ...sorted("startTime endTime", "finished=true"),
    ...sorted("startTime duration", ofRequest),
  ],
  "/process-instance": [
    ...ofProcess,
    ...withValue("variables"),
    ...words(`processInstanceIds={request} businessKey={businessKey} businessKey=nothing active=true suspended=true
      withIncident=true superProcessInstance={request} subProcessInstance={request} processDefinitionKey=legal-review
      rootProcessInstances=true processDefinitionKey={process}&activityIdIn=vote`),
  ],
  "/history/process-instance": [
    ofRequest,
    ...ofProcess,
    ...withValue("variables"),
    ...words(`processInstanceBusinessKey={businessKey} startedBy=${busy} startedBy=nothing finished=true unfinished=true
      active=true suspended=true completed=true externallyTerminated=true superProcessInstanceId={request}
      startedAfter=${lastWeek} finishedAfter=${lastWeek}`),
    ...sorted("startTime endTime instanceId"),
    ...sorted("startTime", "unfinished=true"),
    ...sorted("startTime", "processDefinitionId={definition}"),
    ...sorted("startTime", "processDefinitionId={definition}&unfinished=true"),
    ...sorted("endTime", "finished=true"),
  ],
  "/history/activity-instance": [
    ofRequest,
    ...words(`processDefinitionId={definition} finished=true unfinished=true activityType=userTask
      taskAssignee=nothing`),
    ...sorted("startTime endTime occurrence", ofRequest),
    ...sorted("instanceId"),
  ],
  "/history/variable-instance": [
    ofRequest,
    ...ofProcess,
    ...words(`processInstanceIdIn={request} variableName=amount variableName=nothing taskIdIn={task} executionIdIn={request}
      variableName=subject&variableValue=nothing`),
    ...sorted("variableName", ofRequest),
    ...sorted("instanceId"),
  ],
  "/execution": [
    ofRequest,
    ...ofProcess,
    ...words("businessKey={businessKey} messageEventSubscriptionName=settlement messageEventSubscriptionName=nothing"),
  ],
  "/event-subscription": [
    ofRequest,
    ...words("eventName=settlement eventName=nothing eventType=message eventType=signal"),
  ],
  "/job": [
    ofRequest,
    ...ofProcess,
    ...words(`processDefinitionKey=expense-001 timers=true withException=true noRetriesLeft=true executable=true
      suspended=true`),
    ...sorted("jobDueDate jobId"),
  ],
  "/external-task": [
    ofRequest,
    ...ofProcess,
    ...words("topicName=transfer topicName=nothing locked=true noRetriesLeft=true withRetriesLeft=true"),
    ...sorted("createTime id"),
  ],
  "/incident": [ofRequest, ...ofProcess, "incidentType=failedJob", ...sorted("incidentTimestamp")],
  "/process-definition": ["latestVersion=true", "key={process}", ...sorted("name", "latestVersion=true")],
  "/user": [`id=${busy}`, "memberOfGroup=finance", "memberOfGroup=everyone", ...sorted("userId")],
  "/group": [`member=${busy}`, ...sorted("id")],
};
