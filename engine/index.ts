// The library. Whatever is exported here keeps working in every later release.
export type { Actor } from "./commands/actor.ts";
export type { LocalText, Policy, SeatView, Standing, Tally } from "./countersign/policy.ts";
export { createEngine, type Engine, type EngineOptions } from "./engine.ts";
export type { ComponentRun } from "./model/component-settings.ts";
export type { Finding } from "./model/finding.ts";
export type { Directory } from "./parts.ts";
export type { ListenerContext, Plugin, PluginApi, PluginFunction, PluginListener } from "./plugins.ts";
export { isRefusal, type Refusal, type RefusalCode } from "./refusal.ts";
export type { Request, TaskResult } from "./request.ts";
export type { FlowResult } from "./run-flow.ts";
export type { HistoryEvent } from "./runtime/events.ts";
export { migrate } from "./store/migrate.ts";
export { Decimal, type Value } from "./variables/value.ts";
