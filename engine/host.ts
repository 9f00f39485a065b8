// The product's one door into the engine, beside the pure layers. Unlike `index.ts`, it may change in any release.

import { type Language, languages } from "./base/language.ts";
import { assemble, type HostOptions } from "./services/engine.ts";
import { requestOf } from "./services/request.ts";
import type { RequestFacts } from "./services/request-view.ts";
import { RequestView } from "./services/request-view.ts";
import type { ExcerptWanted } from "./store/excerpt.ts";
import { revisionsUpTo } from "./store/history.ts";

export { type Actor, reachesTenant } from "./approvals/actor.ts";
export type { TaskOffers } from "./approvals/offers.ts";
export { standsIn } from "./approvals/rights.ts";
export type { HandedOver } from "./commands/hand-over.ts";
export type { Signers } from "./commands/signers.ts";
export { allowedHostsSchema, hostAndPort, isLoopback, requireAllowedHost } from "./connectors/allowed-hosts.ts";
export { Connectors } from "./connectors/connectors.ts";
export { type DriverSocket, logIn, type Open, preferringTls } from "./connectors/postgres-login.ts";
export { checkScript, ScriptError } from "./connectors/sandbox/run-script.ts";
export { automatic, headerText, isPermanentReply, messageIdOf, oneLine, transportTo } from "./connectors/smtp.ts";
export { type Pack, packSchema } from "./evidence/pack.ts";
export { inWords } from "./evidence/recount.ts";
export { signingKeyFrom } from "./evidence/signing.ts";
export { type Verification, verifyPack } from "./evidence/verify.ts";
export { reportsOf } from "./logic/component-runs.ts";
export { offers } from "./model/step-settings.ts";
export type { HistoryEvent } from "./runtime/events.ts";
export type { Thrown } from "./runtime/faults.ts";
export type { Keyholding } from "./runtime/keyholding.ts";
export { holderOf, isPending } from "./runtime/ledger.ts";
export { defaultLeaseMs } from "./runtime/new-job.ts";
export { fromNamed } from "./runtime/parameters.ts";
export { toNames } from "./runtime/people.ts";
export type {
  Automatic,
  Changes,
  Decision,
  EventRow,
  RequestStatus,
  Revision,
  Round,
  Seat,
  Task,
} from "./runtime/records.ts";
export type { NamedValue, Verdict } from "./runtime/state.ts";
export { checkVariableCount, type Submitted } from "./runtime/submit.ts";
export { bindingRefusal, checkBoundScript } from "./services/check-binding.ts";
export type { VersionChange, VersionLog } from "./services/definitions.ts";
export type { Directory } from "./services/dependencies.ts";
export {
  type Bundle,
  type Change,
  type Deployed,
  refuseFaults,
  staleVersion,
  unboundIn,
} from "./services/deployments.ts";
export type { Fetched, Fetching } from "./services/external-tasks.ts";
export { type AddedTrigger, firstOf } from "./services/flow-triggers.ts";
export type { VariablePlace } from "./services/integration.ts";
export { mostUnfinished, stoppedItsNode } from "./services/jobs/isolation.ts";
export { everyChannel, Wakeups, type Watch } from "./services/jobs/wakeups.ts";
export type { WorkerOptions } from "./services/jobs/worker.ts";
export { Lines } from "./services/lines.ts";
export type { Received } from "./services/messaging.ts";
export { refuseLosses } from "./services/own-settings.ts";
export type { Consequence } from "./services/previews.ts";
export { type Request, type Started, type Status, type TaskResult, taskSummaryOf } from "./services/request.ts";
export { defaultWaitMs, type FlowResult } from "./services/run-flow.ts";
export type { Alongside, Call } from "./services/runner.ts";
export { disarm, hostCallsOf } from "./services/trial/disarm.ts";
export { someone } from "./services/trial/moves.ts";
export type { PlayedTrial } from "./services/trial/trial.ts";
export type { Published } from "./store/definitions.ts";
export { sealingKeys } from "./store/history.ts";
export { isRunnable, type JobChange } from "./store/jobs.ts";
export {
  appliedMigrations,
  applyMigration,
  createSchema,
  knownMigrations,
  lockMigrations,
  type Migration,
  migrate,
  migrateSchema,
  packageRoot,
} from "./store/migrate.ts";
export { isOutage } from "./store/outage.ts";
export { mayClaim, mayStandIn } from "./store/rights.ts";
export { findSchema } from "./store/schema.ts";
export { sessionSettings } from "./store/session.ts";
export { type Connection, isUnmet, query, requireRow, Table } from "./store/table.ts";
export { componentRuns } from "./store/tables.ts";
export { UnfinishedAttempts } from "./store/unfinished.ts";
export * as engineSql from "./store/views.ts";
export type { Commit, Outbox } from "./store/write.ts";

export type { ExcerptWanted, HostOptions, RequestFacts, RequestView };

export type EngineHost = ReturnType<typeof hostOver> & {
  /** Its views, previews and `repository` have names and labels in that language. Its commands are the same. */
  inLanguage(language: Language | undefined): EngineHost;
};

/** The library's commands, with the services that only the product uses. */
export function createHost(options: HostOptions): EngineHost {
  const assembled = assemble(options);
  const hostIn = (language?: Language): EngineHost => ({
    ...hostOver(options, assembled, language),
    inLanguage: (other) => translated.get(other) as EngineHost,
  });
  const translated = new Map([undefined, ...languages].map((language) => [language, hostIn(language)]));
  return translated.get(undefined) as EngineHost;
}

function hostOver(options: HostOptions, assembled: ReturnType<typeof assemble>, language?: Language) {
  const { engine, reader, ...services } = { ...assembled, ...assembled.readingIn(language) };
  return {
    ...engine,
    ...services,

    /** All of a request, as of one moment. */
    async view(requestId: string): Promise<RequestView> {
      const { run, events } = await reader.whole(requestId);
      return new RequestView(run, events);
    },

    /** A view with only some of its tasks, seats and events. Its offers are right for `wanted.person` alone. */
    async excerpt(requestId: string, wanted: ExcerptWanted) {
      const { run, events, extent } = await reader.excerpt(requestId, wanted);
      return { view: new RequestView(run, events), extent };
    },

    /** Far cheaper than `view`. The models are its own and those that it has called. */
    async requestWithModels(requestId: string) {
      const { run, tasks, called } = await reader.withTasks(requestId);
      const { definitionId, requester, state } = run.instance;
      const origin = { id: requestId, definitionId, requester, startedWith: state.facts ?? [], calledVersions: called };
      return { request: requestOf(run, tasks), models: run.models, tasks, origin };
    },

    /** What was submitted, up to the revision that a view has. */
    revisions: ({ id, revision }: RequestFacts) => revisionsUpTo(options.sql, id, revision),
  };
}

export type { RequestAction } from "./commands/request-actions.ts";
export type { TaskAction } from "./commands/task-actions.ts";
