import type { EngineHost, HostOptions } from "../../engine/host.ts";
import { createHost, signingKeyFrom } from "../../engine/host.ts";
import { versionLogOf } from "../audit-log/versions.ts";
import { directory } from "../directory/for-engine.ts";
import { passwordCost } from "../directory/passwords.ts";
import { outboxOf } from "../notifications/outbox.ts";
import type { Context, ContextSettings } from "../platform/context.ts";
import { countEvents } from "../platform/counters.ts";
import type { Database } from "../platform/database/open.ts";
import { prismaOver } from "../platform/database/prisma.ts";
import { lanesOver } from "../platform/lanes.ts";
import { Live } from "../platform/live.ts";
import { log } from "../platform/log.ts";
import { healthOf } from "../platform/outage.ts";
import { deliveriesChannel } from "../platform/wakeups.ts";

export interface ContextOptions
  extends Partial<ContextSettings>,
    Pick<HostOptions, "plugins" | "dataSources" | "secrets" | "tenantsOf" | "now" | "clock"> {
  database: Database;
  secret: string;
}

export function createContext(options: ContextOptions): Context {
  const { database, plugins, dataSources, secrets, tenantsOf, now, clock, ...given } = options;
  const { secret, mail, allowedHosts = [], timeZone = "UTC", demo = false, openEngineRest = false } = given;
  const { sql } = database;
  const live = new Live(database, (requestId) => engine.remembered.forget(requestId));
  const engine: EngineHost = createHost({
    sql,
    plugins,
    dataSources,
    secrets,
    tenantsOf,
    // The embedded database is in this process, and has the machine's clock.
    now: now ?? (database.embedded ? () => new Date() : undefined),
    clock,
    onClockFault: (message) => log.warn(message),
    timeZone,
    directory,
    mail,
    allowedHosts,
    signingKey: signingKeyFrom(secret),
    outbox: outboxOf(() => engine.wakeups.announce(deliveriesChannel)),
    onCommit: (requestId) => live.announce(requestId),
    versionLog: versionLogOf(() => engine.clock),
    onEvents: countEvents,
    onError: (err, message) => log.error({ err }, message),
  });
  const settings = { passwordCost, ...given, allowedHosts, timeZone, demo, openEngineRest };
  return {
    engine,
    sql,
    together: engine.together,
    prisma: prismaOver(sql, { schema: database.schema, transactions: database.poolFor?.("changes") }),
    lanes: lanesOver(database),
    isHealthy: healthOf(database.poolFor?.("watch") ?? sql),
    clock: engine.clock,
    live,
    settings,
  };
}
