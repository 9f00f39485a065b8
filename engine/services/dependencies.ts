import type { Sql } from "postgres";
import type { Clock } from "../base/clock.ts";
import type { Language } from "../base/language.ts";
import type { Connectors } from "../connectors/connectors.ts";
import type { SigningKey } from "../evidence/signing.ts";
import type { Registry } from "../model/plugins.ts";
import type { Changes } from "../runtime/records.ts";
import type { Remembered } from "../store/remembered.ts";
import type { Connection } from "../store/table.ts";
import type { ReadTogether } from "../store/together.ts";
import type { Outbox } from "../store/write.ts";
import type { Isolation } from "./jobs/isolation.ts";
import type { Wakeups } from "./jobs/wakeups.ts";
import type { Repository } from "./repository.ts";

/** Who is in a group and who manages whom. Reads must use the connection given, which may be in a transaction. */
export interface Directory {
  /** In a stable order. */
  membersOf(connection: Connection, tenant: string, group: string): Promise<string[]>;
  managerOf(connection: Connection, tenant: string, person: string): Promise<string | null>;
  departmentHeadOf?(connection: Connection, tenant: string, person: string): Promise<string | null>;
  /** Those of these people who can sign in and act. Without it, everyone can. */
  activeAmong?(connection: Connection, tenant: string, people: string[]): Promise<string[]>;
  /** For each of these people who should not be asked just now, whom to try instead, in order. */
  substitutesFor?(
    connection: Connection,
    tenant: string,
    people: string[],
    asking: { requester: string | null; now: Date /** @internal */; together?: ReadTogether },
  ): Promise<Map<string, string[]>>;
  /** By dates like 2030-01-31: false for a holiday, and true for a weekend's make-up day. */
  calendarOf?(connection: Connection, tenant: string): Promise<Map<string, boolean>>;
}

/** What the engine's services share. */
export interface Dependencies {
  sql: Sql;
  registry: Registry;
  repository: Repository;
  /** Only for readers and previews, whose runs are never written. */
  language?: Language;
  remembered: Remembered;
  together: ReadTogether;
  wakeups: Wakeups;
  isolation: Isolation;
  connectors: Connectors;
  clock: Clock;
  /** A host can change it while it runs, so read it where it is used. */
  timeZone: string;
  directory?: Directory;
  outbox?: Outbox;
  /** Without it, requests are chained but not sealed. */
  signingKey?: SigningKey;
  onCommit?(requestId: string): void;
  /** Given the events of each commit. It must not throw. */
  onEvents?(events: Changes["events"]): void;
  /** For faults that have no caller to tell. */
  onError(error: unknown, message: string): void;
}
