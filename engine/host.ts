// The product's one door into the engine, beside the pure layers. Unlike `index.ts`, it may change in any release.
import { assemble, type HostOptions } from "./services/engine.ts";

export { type Actor, actingIn } from "./approvals/actor.ts";
export { checkMayTake, hasPart, holderOf, recusedAt } from "./approvals/holders.ts";
export { mayReturnToRequester, returnTargets } from "./approvals/returns.ts";
export { viewsOf } from "./approvals/seats.ts";
export { stepsAhead } from "./approvals/steps-ahead.ts";
export { actOnRequest, actOnTask } from "./commands/actions.ts";
export { continueFrom } from "./commands/continue-job.ts";
export { correctableFields } from "./commands/correct.ts";
export { decide } from "./commands/decide.ts";
export { type HandedOver, handOver } from "./commands/hand-over.ts";
export { isCandidate, offers, standsIn } from "./commands/holding.ts";
export { checkMaySteer, isRecusedFrom } from "./commands/own-request.ts";
export { isDecided, openSteps } from "./commands/requester.ts";
export { previewRoute } from "./commands/route-preview.ts";
export type { Signers } from "./commands/signers.ts";
export { start } from "./commands/start.ts";
export { checkRunning, setSuspended } from "./commands/suspend.ts";
export { canBeTakenBack } from "./commands/take-back.ts";
export { allowedHostsSchema, hostAndPort, isLoopback, requireAllowedHost } from "./connectors/allowed-hosts.ts";
export { Connectors } from "./connectors/connectors.ts";
export { checkScript, ScriptError } from "./connectors/sandbox/run-script.ts";
export { automatic, headerText, messageIdOf, oneLine, transportTo } from "./connectors/smtp.ts";
export { deliver } from "./elements/catch-event.ts";
export { type Pack, packSchema } from "./evidence/pack.ts";
export { inWords } from "./evidence/recount.ts";
export { type Signed, type SigningKey, signed, signingKeyFrom } from "./evidence/signing.ts";
export { type Verification, verifyPack } from "./evidence/verify.ts";
export { reportsOf } from "./logic/component-runs.ts";
export type { HistoryEvent } from "./runtime/events.ts";
export { type Thrown, throwError } from "./runtime/faults.ts";
export { isPending } from "./runtime/ledger.ts";
export { planLeave } from "./runtime/lifecycle.ts";
export { defaultLeaseMs } from "./runtime/new-job.ts";
export { fromNamed } from "./runtime/parameters.ts";
export { toNames } from "./runtime/people.ts";
export type {
  Automatic,
  Changes,
  Decision,
  EventRow,
  Instance,
  Job,
  RequestStatus,
  Revision,
  Round,
  Seat,
  Task,
  Variable,
} from "./runtime/records.ts";
export { Run } from "./runtime/run.ts";
export { Scope } from "./runtime/scope.ts";
export { settle } from "./runtime/settle.ts";
export { initialState, type NamedValue, type Token, type Verdict } from "./runtime/state.ts";
export { checkVariableCount, type Submitted, submit } from "./runtime/submit.ts";
export { bindingRefusal, checkBoundScript } from "./services/check-binding.ts";
export type { Directory, Outbox } from "./services/dependencies.ts";
export type { Bundle, Deployed } from "./services/deployments.ts";
export { directoryPorts } from "./services/directory.ts";
export type { Fetched, Fetching } from "./services/external-tasks.ts";
export { type AddedTrigger, firstOf } from "./services/flow-triggers.ts";
export type { VariablePlace } from "./services/integration.ts";
export { everyChannel, Wakeups, type Watch } from "./services/jobs/wakeups.ts";
export type { WorkerOptions } from "./services/jobs/worker.ts";
export type { Received } from "./services/messaging.ts";
export type { Consequence } from "./services/previews.ts";
export { type Request, requestOf, type Status, statusOf, type TaskResult } from "./services/request.ts";
export { defaultWaitMs, type FlowResult } from "./services/run-flow.ts";
export { type Alongside, type Call, notFound, reachesTenant } from "./services/runner.ts";
export { findCallee, latestBindings, type Published } from "./store/definitions.ts";
export { isRunnable, type JobChange } from "./store/jobs.ts";
export {
  appliedMigrations,
  applyMigration,
  knownMigrations,
  lockMigrations,
  type Migration,
  migrate,
  packageRoot,
} from "./store/migrate.ts";
export { isOutage } from "./store/outage.ts";
export { noRows } from "./store/requests.ts";
export { type Connection, isUnmet, query, requireRow, Table } from "./store/table.ts";
export { componentRuns } from "./store/tables.ts";
export * as engineSql from "./store/views.ts";
export type { HostOptions };

export type EngineHost = ReturnType<typeof createHost>;

/** The library's commands, with the services that only the product uses. */
export function createHost(options: HostOptions) {
  const { engine, ...services } = assemble(options);
  return { ...engine, ...services };
}
