// The library. Whatever is exported here keeps working in every later release.
export type { Actor } from "./approvals/actor.ts";
export { isRefusal, type Refusal, type RefusalCode } from "./base/refusal.ts";
export { Decimal, type Value } from "./base/value.ts";
export type { ComponentRun } from "./model/component-settings.ts";
export type { Finding } from "./model/finding.ts";
export type { ListenerContext, Plugin, PluginApi, PluginFunction, PluginListener } from "./model/plugins.ts";
export type { Safeguards } from "./model/safeguards.ts";
export type { LocalText, Policy, SeatView, Standing, Tally } from "./policies/policy.ts";
export type { HistoryEvent } from "./runtime/events.ts";
export type { Directory } from "./services/dependencies.ts";
export type { Engine, EngineOptions } from "./services/engine.ts";
export { createEngine } from "./services/library.ts";
export type { Request, TaskResult } from "./services/request.ts";
export type { FlowResult } from "./services/run-flow.ts";
export { migrate } from "./store/migrate.ts";
