import type { Sql } from "postgres";
import type { Clock } from "../../engine/base/clock.ts";
import type { Language } from "../../engine/base/language.ts";
import type { EngineHost } from "../../engine/host.ts";
import type { PrismaClient } from "./database/generated/client.ts";
import type { Lanes } from "./lanes.ts";
import type { Live } from "./live.ts";
import type { MailSettings, OidcSettings } from "./settings.ts";

/** What every use case is given. */
export interface Context {
  engine: EngineHost;
  sql: Sql;
  together: EngineHost["together"];
  prisma: PrismaClient;
  lanes: Lanes;
  isHealthy(): Promise<boolean>;
  clock: Clock;
  live: Live;
  settings: ContextSettings;
  /** The reader's, in a context that `inLanguage` has made. A use case that writes has none. */
  language?: Language;
}

/** The operator's settings that use cases read. */
export interface ContextSettings {
  secret: string;
  /** The installation's. It follows the database, so read it where it is used. */
  timeZone: string;
  /** Set if the operator's settings name it, which leaves nothing to choose at set-up. */
  fixedTimeZone?: string;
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
  /** Of new hashes. No operator can set it, and only tests lower it. */
  passwordCost: PasswordCost;
}

/** scrypt's parameters. */
export interface PasswordCost {
  N: number;
  r: number;
  p: number;
}
