import { handOverAll, previewHandover } from "../absences/handover/handover.ts";
import { createStandIn, endStandIn, listStandIns } from "../absences/stand-ins.ts";
import { clearCalendarDay, readCalendar, setCalendarDays } from "../directory/calendar.ts";
import { deactivatePerson, reactivatePerson } from "../directory/deactivation.ts";
import { createDepartment, deleteDepartment, listDepartments, updateDepartment } from "../directory/departments.ts";
import { deleteGroup, listGroups, saveGroup } from "../directory/groups.ts";
import { importPeople, previewImport } from "../directory/import/import.ts";
import { searchDirectory } from "../directory/names.ts";
import { createPasswordLink, passwordLinkHolder, redeemPasswordLink } from "../directory/password-links.ts";
import { createPerson, updatePerson } from "../directory/people.ts";
import { listPeople, readOwnAccount, readPerson } from "../directory/person-views.ts";
import { createServiceAccount, listServiceAccounts, updateServiceAccount } from "../directory/service-accounts.ts";
import { createToken, revokeToken } from "../directory/tokens.ts";
import { connectorNames } from "../logic-flows/connector-names.ts";
import { settleFailedStart } from "../logic-flows/failed-starts.ts";
import { flowOverview, previewSchedule } from "../logic-flows/overview.ts";
import { runFlowByHand } from "../logic-flows/run.ts";
import { addTriggerByHand, removeTrigger } from "../logic-flows/triggers.ts";
import { processActivity } from "../monitoring/activity.ts";
import { correctionForm } from "../monitoring/correction-form.ts";
import { intervene } from "../monitoring/interventions.ts";
import { countProblems, listItems } from "../monitoring/items.ts";
import { listLog } from "../monitoring/log.ts";
import { retryStart } from "../monitoring/retry.ts";
import { listFailedDeliveries, retryDelivery } from "../notifications/failures.ts";
import { countUnread, listNotifications, markRead } from "../notifications/list.ts";
import { notificationSettings, rememberLanguage, saveNotificationSettings } from "../notifications/preferences.ts";
import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  outsideSettings,
  testWebhook,
  updateWebhook,
} from "../notifications/webhooks.ts";
import type { Context } from "../platform/context.ts";
import { saveBindings } from "../processes/bindings.ts";
import { catalogue, startForm } from "../processes/catalogue.ts";
import { compareDraft, compareVersions } from "../processes/compare/compare.ts";
import { checkProcessDraft } from "../processes/drafts/check.ts";
import {
  createProcessDraft,
  discardProcessDraft,
  readProcessDraft,
  saveProcessDraft,
} from "../processes/drafts/drafts.ts";
import { listProcessDrafts } from "../processes/drafts/list.ts";
import { draftChoices, draftNames, tryDraftPolicy } from "../processes/drafts/lookups.ts";
import { publishProcessDraft } from "../processes/drafts/publish.ts";
import { listProcesses, processNames, processOverview } from "../processes/overview.ts";
import { policyForm, savePolicy } from "../processes/policy.ts";
import { tryPolicy } from "../processes/policy-trial.ts";
import { downloadVersion, saveProcessAccess, uploadProcess } from "../processes/publish.ts";
import { routeAhead } from "../processes/route-preview.ts";
import { saveStepSettings, stepForm } from "../processes/step-settings.ts";
import { setProcessSuspended } from "../processes/suspension.ts";
import { listExceptions } from "../reports/exceptions.ts";
import { exportCsv } from "../reports/export.ts";
import { requestRecord } from "../reports/record.ts";
import { readReport } from "../reports/summary.ts";
import { auditPack } from "../requests/audit-pack.ts";
import { performRequestAction, performTaskAction, previewAction } from "../requests/commands/actions.ts";
import { approveRows } from "../requests/commands/bulk.ts";
import { countFailed, retryStep } from "../requests/commands/incidents.ts";
import { cancelRequest, startRequest } from "../requests/commands/start.ts";
import { setRequestSuspended } from "../requests/commands/suspension.ts";
import { decideTask, holdTask } from "../requests/commands/tasks.ts";
import { deleteDraft, listDrafts, readDraft, saveDraft } from "../requests/drafts.ts";
import { inboxCounts, listApprovable, listInbox } from "../requests/lists/inbox.ts";
import { listRequests } from "../requests/lists/list.ts";
import { countNeedingOwner } from "../requests/lists/needs-owner.ts";
import { prepareTrial, tryDraft } from "../requests/trial/trial.ts";
import { downloadFile, uploadFile } from "../requests/uploads.ts";
import { listComponentRuns } from "../requests/views/component-runs.ts";
import { requestDetail } from "../requests/views/detail.ts";
import { changePassword } from "../sign-in/new-password.ts";
import { acceptsSetup, needsSetup, setUp } from "../sign-in/setup.ts";
import { signInAsSample, signInWithPassword, viewerOf } from "../sign-in/sign-in.ts";
import { signInWithProvider, unlinkProvider } from "../sign-in/single-sign-on.ts";
import { samplePeople } from "./demo/sample-people.ts";

/** Everything that pages can ask for. Each use case checks its own viewer's rights. */
const useCases = {
  ...{ acceptsSetup, needsSetup, setUp, signInAsSample, signInWithPassword, viewerOf, samplePeople },
  ...{ createPerson, listPeople, updatePerson, listGroups, saveGroup, searchDirectory },
  ...{ readPerson, readOwnAccount, deactivatePerson, reactivatePerson, deleteGroup, previewImport, importPeople },
  ...{ listDepartments, createDepartment, updateDepartment, deleteDepartment, signInWithProvider, unlinkProvider },
  ...{ listStandIns, createStandIn, endStandIn, previewHandover, handOverAll },
  ...{ readCalendar, setCalendarDays, clearCalendarDay, stepForm, saveStepSettings, routeAhead },
  ...{ changePassword, createPasswordLink, passwordLinkHolder, redeemPasswordLink },
  ...{ listServiceAccounts, createServiceAccount, updateServiceAccount, createToken, revokeToken },
  ...{ auditPack },
  ...{ uploadFile, downloadFile, saveDraft, listDrafts, readDraft, deleteDraft },
  ...{ countUnread, listNotifications, markRead, notificationSettings, saveNotificationSettings, rememberLanguage },
  ...{ listWebhooks, createWebhook, updateWebhook, deleteWebhook, testWebhook, outsideSettings },
  ...{ listFailedDeliveries, retryDelivery },
  ...{ catalogue, startForm, listProcesses, processNames, processOverview, uploadProcess, downloadVersion },
  ...{ saveProcessAccess, policyForm, savePolicy, tryPolicy, setProcessSuspended, retryStart, saveBindings },
  ...{ createProcessDraft, listProcessDrafts, readProcessDraft, saveProcessDraft, discardProcessDraft },
  ...{ checkProcessDraft, publishProcessDraft, compareDraft, compareVersions, prepareTrial, tryDraft },
  ...{ listComponentRuns, connectorNames },
  ...{ flowOverview, runFlowByHand, addTriggerByHand, removeTrigger, previewSchedule, settleFailedStart },
  ...{ draftNames, draftChoices, tryDraftPolicy },
  ...{ performRequestAction, previewAction, listApprovable, approveRows },
  ...{ inboxCounts, listInbox, listRequests, countNeedingOwner, requestDetail, startRequest, cancelRequest },
  ...{ listItems, countProblems, processActivity, listLog, intervene, correctionForm },
  ...{ readReport, listExceptions, exportCsv, requestRecord },
  ...{ decideTask, holdTask, performTaskAction, setRequestSuspended, countFailed, retryStep },
};

type Bound<UseCase> = UseCase extends (context: Context, ...args: infer Args) => infer Result
  ? (...args: Args) => Result
  : never;

export type Services = { [Name in keyof typeof useCases]: Bound<(typeof useCases)[Name]> } & Pick<Context, "live"> &
  Pick<Context["settings"], "secret" | "demo" | "oidc">;

export function servicesOver(context: Context): Services {
  const bound = Object.entries(useCases).map(([name, useCase]) => [
    name,
    async (...args: unknown[]) => (useCase as (...all: unknown[]) => unknown)(context, ...args),
  ]);
  const {
    live,
    settings: { secret, demo, oidc },
  } = context;
  return { ...Object.fromEntries(bound), live, secret, demo, oidc };
}
