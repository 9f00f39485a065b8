import { password } from "../../../support/api.js";
import { modelOf, named } from "./things.js";

// Every call of /api/v1 and every use case of the pages, with who may make it. All are aimed at the tenant `east`.

export const roles = ["member", "copied", "holder", "requester", "auditor", "admin", "foreigner", "service"];

const admin = ["admin"];
/** Another tenant's admin gets an answer about their own. */
const admins = ["admin", "foreigner"];
const operators = ["admin", "service"];
const starters = ["requester", ...operators];
const participants = ["copied", "holder", "requester", ...operators];
const readers = [...participants, "auditor"];
const overseers = [...admins, "auditor", "service"];
const people = roles.filter((role) => role !== "service");

const tenant = "east";
const csv = () => `id,name\n${named()},Nova`;
const newPerson = () => ({ id: named(), name: "Nova", tenant });
const newGroup = () => ({ id: named(), name: "Buyers", members: [], tenant });
const hook = ({ webhookUrl }) => ({ url: webhookUrl, events: ["request.ended"] });
const samePassword = { currentPassword: password, password };
const unbinding = { bindings: { "acme.Ledger": null } };
const trial = { step: "vote", policy: "all-pass", settings: {} };
const access = {
  everyoneMayStart: true,
  starterPeople: [],
  starterGroups: [],
  recuseRequester: true,
  allowOverride: true,
};

const taskId = async (make) => (await make.request()).taskId;
const requestId = async (make) => (await make.request()).requestId;
const processId = async (make) => (await make.process()).processId;
const processKey = async (make) => (await make.process()).key;
const one = (kind) => (make) => make[kind]();
/** An input made of a new thing's id, under a name, and more fields. */
const holding = (name, thing, more) => async (make) => ({ [name]: await thing(make), ...more });
const inviting = async (make) => ({ people: [await make.person()] });
const starting = async (make) => ({ process: await processKey(make), tenant, variables: { users: ["holder"] } });

/** Another tenant's admin is told, for each id, that there is no such thing. */
const suspension = async (make) => ({ action: "suspend", ids: [await requestId(make)], reason: "Audit" });

const away = { standIn: "member", from: "2999-01-01", until: "2999-01-02" };
const holiday = { from: "2999-01-01", working: false, name: "New Year", tenant };
const settings = { version: 2, settings: { hearEveryone: true } };
const asked = { variables: { users: ["colleague"] } };

const taskActions = [
  ["transfer", ["holder", "admin"], { to: "member" }],
  ["delegate", ["holder"], { to: "member" }],
  ["resolve", ["holder", "admin"], {}],
  ["add-signers", ["holder", "admin"], { users: ["member"], position: "after" }],
  ["remove", admin, { comment: "Left" }],
  ["return", ["holder", "admin"], { to: "requester", comment: "Why" }],
  ["take-back", ["holder"], {}],
  ["subtask", ["holder"], { to: "member", name: "Look" }],
];
const requestActions = [
  ["withdraw", ["requester"], {}],
  ["remind", ["requester"], {}],
  ["copy", participants, { users: ["member"] }],
  ["comment", participants, { comment: "Noted" }],
];

/** The call, who may make it, its body, and what `{id}` is. */
export const routes = [
  ["GET /users", admins],
  ["POST /users", admin, newPerson],
  ["GET /users/{id}", admin, undefined, one("person")],
  ["PATCH /users/{id}", admin, { name: "Renamed" }, one("person")],
  ...["POST /users/{id}/deactivate", "POST /users/{id}/reactivate"].map((call) => [
    call,
    admin,
    undefined,
    one("person"),
  ]),
  ["PUT /users/{id}/password-link", admin, undefined, one("person")],
  ...["POST /invitations", "PUT /password-links"].map((call) => [call, admin, inviting]),
  ["DELETE /users/{id}/single-sign-on", admin, undefined, one("person")],
  ["POST /users/import/preview?tenant=east", admin, csv],
  ["POST /users/import?tenant=east", admin, csv],
  ["GET /me", people],
  ["PUT /me/password", people, samePassword],
  ["GET /users/{id}/handover?to=member", admin, undefined, one("person")],
  ["POST /users/{id}/handover", admin, { to: "member" }, one("person")],
  ["GET /stand-ins?scope=everyone", admins],
  ["POST /stand-ins", admin, holding("person", one("person"), away)],
  ["DELETE /stand-ins/{id}", ["requester", "admin"], undefined, one("standIn")],
  ["GET /calendar?tenant=east", admin],
  ["PATCH /calendar", admin, holiday],
  ["DELETE /calendar/{id}?tenant=east", admin, undefined, one("holiday")],
  ["GET /groups", admins],
  ["POST /groups", admin, newGroup],
  ["GET /groups/{id}?tenant=east", admin, undefined, one("group")],
  ["PUT /groups/{id}?tenant=east", admin, { name: "Renamed", members: [] }, one("group")],
  ["DELETE /groups/{id}?tenant=east", admin, undefined, one("group")],
  ["GET /departments", admins],
  ["POST /departments", admin, () => ({ name: named(), tenant })],
  ["PATCH /departments/{id}", admin, () => ({ name: named() }), one("department")],
  ["DELETE /departments/{id}", admin, undefined, one("department")],

  ["POST /processes?tenant=east", operators, () => modelOf(named())],
  ["GET /processes/{id}/bindings?tenant=east", operators, undefined, processKey],
  ["PATCH /processes/{id}/bindings?tenant=east", operators, unbinding, processKey],
  ["POST /processes/{id}/archive?tenant=east", admin, undefined, processKey],
  ["POST /processes/{id}/unarchive?tenant=east", admin, undefined, processKey],
  ["GET /processes/{id}/access?tenant=east", admin, undefined, processKey],
  ["PATCH /processes/{id}/access?tenant=east", admin, { everyoneMayStart: true }, processKey],
  ["GET /processes/{id}/step-settings?tenant=east&step=vote", admin, undefined, processKey],
  ["PUT /processes/{id}/step-settings?tenant=east&step=vote", admin, settings, processKey],
  ["POST /processes/{id}/route-preview?tenant=east", starters, asked, processKey],
  ["POST /processes/check?tenant=east", operators, () => modelOf(named())],
  ["GET /processes/{id}/differences?tenant=east", admin, undefined, processKey],
  ["POST /process-drafts", admin, () => ({ name: named(), tenant })],
  ["GET /process-drafts", admins],
  ...["GET /process-drafts/{id}", "GET /process-drafts/{id}/findings", "DELETE /process-drafts/{id}"].map((call) => [
    call,
    admin,
    undefined,
    one("processDraft"),
  ]),
  ["PATCH /process-drafts/{id}", admin, { revision: 1, access }, one("processDraft")],
  ["PUT /process-drafts/{id}/xml?revision=1", admin, () => modelOf(named()), one("processDraft")],
  ["POST /process-drafts/{id}/publish", admin, { revision: 1 }, one("processDraft")],
  ["POST /runs", operators, starting],
  ["GET /requests/{id}/components", [...operators, "auditor"], undefined, requestId],
  ["POST /events", operators, { name: "stocktaking", tenant }],
  ...["GET /schedules?tenant=east", "GET /event-subscriptions?tenant=east"].map((call) => [call, operators]),
  ["POST /schedules", operators, holding("process", processKey, { tenant, when: "2999-01-01" })],
  ["POST /event-subscriptions", operators, holding("process", processKey, { tenant, event: "closing" })],
  ["DELETE /schedules/{id}", operators, undefined, one("schedule")],
  ["DELETE /event-subscriptions/{id}", operators, undefined, one("subscription")],
  ["POST /requests", starters, starting],
  ["GET /requests/{id}", readers, undefined, requestId],
  ["GET /requests/{id}/audit-pack", [...operators, "auditor"], undefined, requestId],
  ["GET /evidence-key", [...operators, "auditor", "foreigner"]],
  ["GET /inbox", roles],
  ["GET /inbox/requests", roles],
  ["POST /inbox/approve", roles, { tasks: [{ id: "none" }] }],
  ...["approve", "reject"].map((action) => [
    `POST /tasks/{id}/${action}`,
    ["holder", "admin"],
    { comment: "Why" },
    taskId,
  ]),
  ["POST /tasks/{id}/complete", ["holder", "admin"], { variables: { approved: true }, comment: "Why" }, taskId],
  ...["claim", "release"].map((action) => [`POST /tasks/{id}/${action}`, ["holder"], undefined, taskId]),
  ...taskActions.map(([action, who, body]) => [`POST /tasks/{id}/${action}`, who, body, taskId]),
  ...requestActions.map(([action, who, body]) => [`POST /requests/{id}/${action}`, who, body, requestId]),
  ["POST /files?name=scan.txt", roles, "paid"],
  ["GET /files/{id}", ["requester"], undefined, one("file")],

  ...["/requests", "/requests.xlsx", "/operations/items?view=work", "/operations/log"].map((path) => [
    `GET ${path}`,
    overseers,
  ]),
  ["GET /processes/{id}/fields?tenant=east", [...operators, "auditor"], undefined, processKey],
  ["GET /processes/{id}/activity?tenant=east", [...operators, "auditor"], undefined, processKey],
  ["POST /operations/interventions", admins, suspension],
  ...[
    "summary",
    "exceptions",
    "requests.csv",
    "votes.csv",
    "exceptions.csv",
    "totals",
    "requests.xlsx",
    "votes.xlsx",
    "exceptions.xlsx",
  ].map((name) => [`GET /reports/${name}`, overseers]),
  ...["", ".csv", "/check"].map((path) => [`GET /audit-log${path}`, [...admins, "auditor"]]),
  ["GET /requests/{id}/record", readers, undefined, requestId],

  ["GET /notifications", roles],
  ["PUT /notifications/read", roles, { ids: [] }],
  ["GET /notifications/settings", people],
  ["PUT /notifications/settings", people, { mail: false }],
  ["GET /webhooks", admins],
  ["POST /webhooks", admin, (make) => ({ ...hook(make), tenant })],
  ["PUT /webhooks/{id}", admin, hook, one("webhook")],
  ...["DELETE /webhooks/{id}", "POST /webhooks/{id}/test"].map((call) => [call, admin, undefined, one("webhook")]),
  ...["rotate-secret", "enable"].map((call) => [`POST /webhooks/{id}/${call}`, admin, undefined, one("webhook")]),
  ["GET /webhook-deliveries", admins],
  ["GET /webhook-deliveries/{id}", admin, undefined, one("call")],
  ["GET /failed-deliveries", admins],
  ["POST /failed-deliveries/{id}/retry", admin, undefined, one("delivery")],
];

const each = (names, ...row) => names.split(" ").map((name) => [name, ...row]);

/** Every declared use case: its name, who may call it, and its input. */
export const useCases = [
  ...each(
    "listPeople listGroups listGroupRows listDepartments listDepartmentsWithSizes listServiceAccounts listProcesses",
    admins,
    {},
  ),
  ...each("listWebhooks listFailedDeliveries outsideSettings", admins, {}),
  ...each("listRequests processNames evidenceKey", [...admins, "auditor"], {}),
  ...each("requestTable requestTotals exportRequests", [...admins, "auditor"], {}),
  ...each(
    "readOwnAccount catalogue catalogueCategories recentlyFiled countToDo inboxProcesses countNeedingOwner countFailed listDrafts",
    people,
  ),
  ...each("countUnread listNotifications notificationSettings", people, {}),
  ["searchDirectory", people, { kinds: ["person"], search: "", tenant }],
  ["listInbox", people, { tab: "todo" }],
  ["markRead", people, { ids: [] }],
  ["saveNotificationSettings", people, { mail: false }],
  ["rememberLanguage", people, "en"],
  ["changePassword", people, samePassword],

  ...each("hasTenants readChecklist", people),
  ...each("countNotJoined previewInvitations hideChecklist", admins),
  ["searchDepartments", [...admin, "auditor"], { tenant }],
  ...each("invitePeople createInvitationLinks", admin, inviting),
  [
    "createInvitationWorkbook",
    admin,
    async (make) => ({ ...(await inviting(make)), locale: "en", origin: "https://example.com" }),
  ],
  ["createPerson", admin, newPerson],
  ["updatePerson", admin, holding("id", one("person"), { name: "Renamed" })],
  ...each("readPerson deactivatePerson reactivatePerson unlinkProvider createPasswordLink", admin, one("person")),
  ...each("previewImport importPeople", admin, () => ({ tenant, bytes: Buffer.from(csv()) })),
  ["saveGroup", admin, () => ({ ...newGroup(), isNew: true })],
  ...each("readGroup listMembers changeGroup deleteGroup", admin, holding("id", one("group"), { tenant })),
  [
    "setMembership",
    admin,
    async (make) => ({ groupId: await make.group(), personId: await make.person(), isMember: true }),
  ],
  ["createDepartment", admin, () => ({ name: named(), tenant })],
  ["updateDepartment", admin, holding("id", one("department"))],
  ["deleteDepartment", admin, one("department")],
  ...each("previewHandover handOverAll", admin, holding("person", one("person"), { to: "member" })),
  ["listStandIns", admins, { scope: "everyone" }],
  ["createStandIn", admin, holding("person", one("person"), away)],
  ["endStandIn", ["requester", "admin"], one("standIn")],
  ["readCalendar", admin, { tenant }],
  ["setCalendarDays", admin, holiday],
  ["undoCalendarChange", admin, { tenant, before: [{ day: "2998-01-01", working: false, name: "Back" }], after: [] }],
  ["clearCalendarDays", admin, holding("day", one("holiday"), { tenant })],
  ["createServiceAccount", admin, newPerson],
  ["updateServiceAccount", admin, holding("id", one("account"), { name: "Renamed" })],
  ["deleteServiceAccount", admin, one("account")],
  ["createToken", admin, holding("accountId", one("account"), { name: "spare", scope: "full" })],
  ["revokeToken", admin, one("token")],
  ["createWebhook", admin, (make) => ({ ...hook(make), tenant })],
  ["updateWebhook", admin, async (make) => ({ ...hook(make), id: await make.webhook() })],
  ...each("deleteWebhook testWebhook rotateWebhookSecret enableWebhook", admin, one("webhook")),
  ["listWebhookCalls", admins, {}],
  ["readWebhookCall", admin, one("call")],
  ["retryDelivery", admin, one("delivery")],

  ...each("uploadProcess checkFile", admin, () => ({ bytes: Buffer.from(modelOf(named())), tenant })),
  ["readBindings", admin, processId],
  ["processOverview", admin, holding("processId", processId)],
  ["downloadVersion", admin, holding("processId", processId, { version: 1 })],
  ["readProcessAccess", admin, processId],
  ["saveProcessAccess", admin, holding("processId", processId, access)],
  ["saveBindings", admin, holding("processId", processId, unbinding)],
  ["setProcessSuspended", admin, holding("processId", processId, { suspended: true, includeRequests: false })],
  ["setProcessArchived", admin, holding("processId", processId, { archived: true })],
  ["retryStart", admin, holding("processId", processId, { reason: "Fixed" })],
  ...each("policyForm stepForm", admin, holding("processId", processId, { step: "vote" })),
  ["saveStepSettings", admin, holding("processId", processId, { step: "vote", ...settings })],
  ["tryPolicy", admin, holding("processId", processId, { ...trial, size: 3, votes: [] })],
  [
    "savePolicy",
    admin,
    holding("processId", processId, { ...trial, version: 2, sequential: true, rejectionEndsRequest: true }),
  ],

  ["createProcessDraft", admin, holding("processId", processId)],
  ["compareVersions", admin, holding("processId", processId)],
  ["compareDraft", admin, holding("draftId", one("processDraft"))],
  ["tryDraft", admin, holding("draftId", one("processDraft"), { requester: "requester", ...asked })],
  ["listProcessDrafts", admins, {}],
  ["draftChoices", admin, one("processDraft")],
  ["draftNames", admin, holding("draftId", one("processDraft"), { people: ["holder"], groups: [] })],
  ["tryDraftPolicy", admin, holding("draftId", one("processDraft"), { ...trial, counting: {}, size: 3, votes: [] })],
  ...each("readProcessDraft checkProcessDraft prepareTrial", admin, one("processDraft")),
  ...each(
    "saveProcessDraft publishProcessDraft discardProcessDraft",
    admin,
    holding("draftId", one("processDraft"), { revision: 1 }),
  ),

  ["logicFlowOverview", admin, holding("processId", processId)],
  ["runLogicFlowByHand", admin, holding("process", processKey, { tenant, variables: '{"users": ["holder"]}' })],
  ["addTriggerByHand", admin, holding("process", processKey, { tenant, event: "closing", variables: "" })],
  ["removeTrigger", admin, holding("id", one("schedule"))],
  ["runLogicFlow", admin, starting],
  ["addTrigger", admin, holding("process", processKey, { tenant, event: "closing" })],
  ["listTriggers", admin, { tenant }],
  ["sendEvent", admin, { name: "stocktaking", tenant }],
  ["listComponentRuns", ["admin", "auditor"], holding("requestId", requestId)],
  ["connectorNames", admin, one("processDraft")],
  ["previewSchedule", admins, "R/P1D"],
  ["settleFailedStart", admin, async (make) => ({ ...(await make.failedStart()), action: "discard" })],

  ["startForm", starters, processId],
  ["routeAhead", starters, holding("processId", processId, asked)],
  ["startRequest", starters, starting],
  ["submitStartForm", starters, async (make) => ({ ...(await starting(make)), key: named() })],
  ["saveDraft", starters, async (make) => make.saving(await processId(make))],
  // Someone else's draft is not there, which tests/server/requests/filing.test.js shows.
  ["readDraft", starters, one("draft")],
  ["entriesToFileAgain", ["requester"], one("filed")],
  ...each("resubmitForm routeAfterResubmitting", ["requester"], holding("taskId", one("returned"), { variables: {} })),
  // Deleting a draft that is not one's own does nothing, like deleting one twice.
  ["deleteDraft", people, async (make) => (await make.draft()).draftId],
  ["uploadFile", people, { name: "scan.txt", bytes: Buffer.from("paid") }],
  ["downloadFile", ["requester"], one("file")],
  ...each("readRequest requestDetail requestRecord", readers, requestId),
  ["formerPart", people, requestId],
  ["readMentions", readers, holding("requestId", requestId, { comment: "@a", typing: "", picked: [] })],
  ...each("listItems countProblems listLog readReport listExceptions", overseers, { view: "work" }),
  ...each("listAuditLog exportAuditLog checkAuditLog", [...admins, "auditor"], {}),
  ...each("exportCsv exportWorkbook", overseers, { sheet: "requests" }),
  ["listFields", overseers, processId],
  ["processActivity", ["admin", "auditor"], processId],
  ["intervene", admins, suspension],
  ["correctionForm", admin, requestId],
  ["previewCorrection", admin, async (things) => ({ ids: [await requestId(things)], variables: {} })],
  ["auditPack", ["admin", "auditor"], requestId],
  ["cancelRequest", admin, holding("requestId", requestId)],
  ["setRequestSuspended", admin, holding("requestId", requestId, { suspended: true, comment: "Audit" })],
  ["retryStep", admin, holding("requestId", requestId, { elementId: "book", reason: "Fixed" })],
  ...each(
    "decideTask previewDecision",
    ["holder", "admin"],
    holding("taskId", taskId, { action: "approve", override: true, comment: "Why" }),
  ),
  ["holdTask", ["holder"], holding("taskId", taskId, { action: "claim" })],
  ...taskActions.flatMap(([action, who, body]) =>
    each("performTaskAction previewAction", who, holding("taskId", taskId, { action, ...body })),
  ),
  ...requestActions.flatMap(([action, who, body]) =>
    each("performRequestAction previewAction", who, holding("requestId", requestId, { action, ...body })),
  ),
  ["listApprovable", people, {}],
  ["approveMany", people, { tasks: [{ id: "none" }] }],
  ...each("openTasks listAcrossTabs", people, {}),
];
