import type { Sql } from "postgres";
import type { Clock } from "../../engine/base/clock.ts";
import { type SigningKey, signingKeyFrom } from "../../engine/evidence/signing.ts";
import type { Plugin } from "../../engine/model/plugins.ts";
import { assemble } from "../../engine/services/engine.ts";
import { directory } from "../directory/for-engine.ts";
import { outboxOf } from "../notifications/outbox.ts";
import { deliveriesChannel } from "../notifications/queue.ts";
import { countEvents } from "./counters.ts";
import type { PrismaClient } from "./database/generated/client.ts";
import type { Database } from "./database/open.ts";
import { prismaOver } from "./database/prisma.ts";
import { type ReadTogether, readingTogether } from "./database/together.ts";
import { Live } from "./live.ts";
import { log } from "./log.ts";
import type { MailSettings, OidcSettings } from "./settings.ts";

/** What every use case is given. */
export interface Context extends ReturnType<typeof assemble> {
  sql: Sql;
  together: ReadTogether;
  prisma: PrismaClient;
  live: Live;
  signingKey: SigningKey;
  secret: string;
  /** Only `npm run demo` sets it, and only on loopback. */
  demo: boolean;
  /** Whether `/engine-rest` takes calls with no credentials. Only on loopback. */
  openEngineRest: boolean;
  publicUrl?: string;
  oidc?: OidcSettings;
  metricsToken?: string;
  /** Absent while mail is off. */
  mail?: MailSettings;
  allowedHosts: string[];
}

export interface ContextOptions {
  database: Database;
  secret: string;
  plugins?: Plugin[];
  demo?: boolean;
  openEngineRest?: boolean;
  publicUrl?: string;
  oidc?: OidcSettings;
  metricsToken?: string;
  mail?: MailSettings;
  allowedHosts?: string[];
  dataSources?: Record<string, string | Sql>;
  secrets?: Record<string, string>;
  now?(): Date;
  clock?: Clock;
  timeZone?: string;
}

export function createContext({
  database,
  secret,
  demo = false,
  openEngineRest = false,
  publicUrl,
  oidc,
  metricsToken,
  mail,
  allowedHosts = [],
  ...options
}: ContextOptions): Context {
  const { sql } = database;
  const live = new Live(database);
  const signingKey = signingKeyFrom(secret);
  const parts: ReturnType<typeof assemble> = assemble({
    ...options,
    sql,
    directory,
    mail,
    allowedHosts,
    signingKey,
    outbox: outboxOf(() => parts.wakeups.announce(deliveriesChannel)),
    onCommit: (requestId) => live.announce(requestId),
    onEvents: countEvents,
    onError: (err, message) => log.error({ err }, message),
  });
  const settings = { secret, demo, openEngineRest, publicUrl, oidc, metricsToken, mail, allowedHosts };
  return { ...parts, ...settings, sql, together: readingTogether(sql), signingKey, prisma: prismaOver(sql), live };
}
