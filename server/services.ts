import type { Context } from "./context.ts";
import { samplePeople } from "./demo/sample-people.ts";
import { listGroups, saveGroup } from "./directory/groups.ts";
import { searchDirectory } from "./directory/names.ts";
import { createPerson, listPeople, updatePerson } from "./directory/people.ts";
import { createServiceAccount, listServiceAccounts, updateServiceAccount } from "./directory/service-accounts.ts";
import { acceptsSetup, needsSetup, setUp } from "./directory/setup.ts";
import { signInAsSample, signInWithPassword, viewerOf } from "./directory/sign-in.ts";
import { createToken, revokeToken } from "./directory/tokens.ts";
import { inboxCounts, listInbox } from "./inbox/inbox.ts";
import { catalogue, startForm } from "./processes/catalogue.ts";
import { listProcesses, processNames, processOverview } from "./processes/overview.ts";
import { policyForm, savePolicy } from "./processes/policy.ts";
import { tryPolicy } from "./processes/policy-trial.ts";
import { downloadVersion, saveProcessAccess, uploadProcess } from "./processes/publish.ts";
import { retryStart } from "./processes/start-timers.ts";
import { setProcessSuspended } from "./processes/suspension.ts";
import { requestDetail } from "./requests/detail.ts";
import { countFailed, retryStep } from "./requests/incidents.ts";
import { listRequests } from "./requests/list.ts";
import { countNeedingOwner } from "./requests/needs-owner.ts";
import { cancelRequest, startRequest } from "./requests/start.ts";
import { setRequestSuspended } from "./requests/suspension.ts";
import { decideTask, holdTask, transferTask } from "./requests/tasks.ts";

/** Everything that pages can ask for. Each use case checks its own viewer's rights. */
const useCases = {
  ...{ acceptsSetup, needsSetup, setUp, signInAsSample, signInWithPassword, viewerOf, samplePeople },
  ...{ createPerson, listPeople, updatePerson, listGroups, saveGroup, searchDirectory },
  ...{ listServiceAccounts, createServiceAccount, updateServiceAccount, createToken, revokeToken },
  ...{ catalogue, startForm, listProcesses, processNames, processOverview, uploadProcess, downloadVersion },
  ...{ saveProcessAccess, policyForm, savePolicy, tryPolicy, setProcessSuspended, retryStart },
  ...{ inboxCounts, listInbox, listRequests, countNeedingOwner, requestDetail, startRequest, cancelRequest },
  ...{ decideTask, holdTask, transferTask, setRequestSuspended, countFailed, retryStep },
};

type Bound<UseCase> = UseCase extends (context: Context, ...args: infer Args) => infer Result
  ? (...args: Args) => Result
  : never;

export type Services = { [Name in keyof typeof useCases]: Bound<(typeof useCases)[Name]> } & Pick<
  Context,
  "live" | "secret" | "demo"
>;

export function servicesOver(context: Context): Services {
  const bound = Object.entries(useCases).map(([name, useCase]) => [
    name,
    async (...args: unknown[]) => (useCase as (...all: unknown[]) => unknown)(context, ...args),
  ]);
  return { ...Object.fromEntries(bound), live: context.live, secret: context.secret, demo: context.demo };
}
