import type { Context } from "./context.ts";
import { samplePeople } from "./demo/sample-people.ts";
import { checkProcessDraft } from "./design/check.ts";
import { compareDraft, compareVersions } from "./design/compare/compare.ts";
import { createProcessDraft, discardProcessDraft, readProcessDraft, saveProcessDraft } from "./design/drafts.ts";
import { listProcessDrafts } from "./design/list.ts";
import { draftChoices, draftNames, tryDraftPolicy } from "./design/lookups.ts";
import { publishProcessDraft } from "./design/publish.ts";
import { prepareTrial, tryDraft } from "./design/trial/trial.ts";
import { clearCalendarDay, readCalendar, setCalendarDays } from "./directory/calendar.ts";
import { deactivatePerson, reactivatePerson } from "./directory/deactivation.ts";
import { createDepartment, deleteDepartment, listDepartments, updateDepartment } from "./directory/departments.ts";
import { deleteGroup, listGroups, saveGroup } from "./directory/groups.ts";
import { handOverAll, previewHandover } from "./directory/handover/handover.ts";
import { importPeople, previewImport } from "./directory/import/import.ts";
import { searchDirectory } from "./directory/names.ts";
import { changePassword } from "./directory/password-change.ts";
import { createPasswordLink, passwordLinkHolder, redeemPasswordLink } from "./directory/password-links.ts";
import { createPerson, updatePerson } from "./directory/people.ts";
import { listPeople, readOwnAccount, readPerson } from "./directory/person-views.ts";
import { createServiceAccount, listServiceAccounts, updateServiceAccount } from "./directory/service-accounts.ts";
import { acceptsSetup, needsSetup, setUp } from "./directory/setup.ts";
import { signInAsSample, signInWithPassword, viewerOf } from "./directory/sign-in.ts";
import { signInWithProvider, unlinkProvider } from "./directory/single-sign-on.ts";
import { createStandIn, endStandIn, listStandIns } from "./directory/stand-ins.ts";
import { createToken, revokeToken } from "./directory/tokens.ts";
import { listComponentRuns } from "./flows/component-runs.ts";
import { connectorNames } from "./flows/connector-names.ts";
import { settleFailedStart } from "./flows/failed-starts.ts";
import { flowOverview, previewSchedule } from "./flows/overview.ts";
import { runFlowByHand } from "./flows/run.ts";
import { addTriggerByHand, removeTrigger } from "./flows/triggers.ts";
import { approveRows } from "./inbox/bulk.ts";
import { inboxCounts, listApprovable, listInbox } from "./inbox/inbox.ts";
import { listFailedDeliveries, retryDelivery } from "./notifications/failures.ts";
import { countUnread, listNotifications, markRead } from "./notifications/list.ts";
import { notificationSettings, rememberLanguage, saveNotificationSettings } from "./notifications/preferences.ts";
import {
  createWebhook,
  deleteWebhook,
  listWebhooks,
  outsideSettings,
  testWebhook,
  updateWebhook,
} from "./notifications/webhooks.ts";
import { processActivity } from "./operations/activity.ts";
import { correctionForm } from "./operations/correction-form.ts";
import { intervene } from "./operations/interventions.ts";
import { countProblems, listItems } from "./operations/items.ts";
import { listLog } from "./operations/log.ts";
import { saveBindings } from "./processes/bindings.ts";
import { catalogue, startForm } from "./processes/catalogue.ts";
import { listProcesses, processNames, processOverview } from "./processes/overview.ts";
import { policyForm, savePolicy } from "./processes/policy.ts";
import { tryPolicy } from "./processes/policy-trial.ts";
import { downloadVersion, saveProcessAccess, uploadProcess } from "./processes/publish.ts";
import { routeAhead } from "./processes/route-preview.ts";
import { retryStart } from "./processes/start-timers.ts";
import { saveStepSettings, stepForm } from "./processes/step-settings.ts";
import { setProcessSuspended } from "./processes/suspension.ts";
import { listExceptions } from "./reports/exceptions.ts";
import { exportCsv } from "./reports/export.ts";
import { requestRecord } from "./reports/record.ts";
import { readReport } from "./reports/summary.ts";
import { performRequestAction, performTaskAction, previewAction } from "./requests/actions.ts";
import { auditPack } from "./requests/audit-pack.ts";
import { requestDetail } from "./requests/detail.ts";
import { deleteDraft, listDrafts, readDraft, saveDraft } from "./requests/drafts.ts";
import { countFailed, retryStep } from "./requests/incidents.ts";
import { listRequests } from "./requests/list.ts";
import { countNeedingOwner } from "./requests/needs-owner.ts";
import { cancelRequest, startRequest } from "./requests/start.ts";
import { setRequestSuspended } from "./requests/suspension.ts";
import { decideTask, holdTask } from "./requests/tasks.ts";
import { downloadFile, uploadFile } from "./requests/uploads.ts";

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

export type Services = { [Name in keyof typeof useCases]: Bound<(typeof useCases)[Name]> } & Pick<
  Context,
  "live" | "secret" | "demo" | "oidc"
>;

export function servicesOver(context: Context): Services {
  const bound = Object.entries(useCases).map(([name, useCase]) => [
    name,
    async (...args: unknown[]) => (useCase as (...all: unknown[]) => unknown)(context, ...args),
  ]);
  const { live, secret, demo, oidc } = context;
  return { ...Object.fromEntries(bound), live, secret, demo, oidc };
}
