import type { Sql } from "postgres";
import { plainName } from "../model/component-settings.ts";
import { allowedHostsSchema } from "./allowed-hosts.ts";
import { DataSources } from "./data-sources.ts";
import { ComponentFailure } from "./failure.ts";
import type { Reach } from "./http.ts";
import type { CommitLog } from "./prepared-commits.ts";
import { PreparedCommits } from "./prepared-commits.ts";
import { byPlainName, UsedSecrets } from "./secrets.ts";
import type { MailServer } from "./smtp.ts";
import { type ConnectorTenants, noSuch, Owners } from "./tenants.ts";
import { type Held, Transaction } from "./transaction.ts";

export interface ConnectorOptions {
  /** PostgreSQL databases for SQL and table components, by name: a URL, or a postgres.js pool. Never the engine's own. */
  dataSources?: Record<string, string | Sql>;
  /** What `${secret('name')}` stands for in an HTTP component. */
  secrets?: Record<string, string>;
  /** Whose they are. `:none` stands for processes with no tenant, which is the default, and `:all` for everyone. */
  tenantsOf?: ConnectorTenants;
  /** The `host:port` pairs that HTTP components may call. None by default. */
  allowedHosts?: string[];
  /** For mail components. */
  mail?: MailServer;
}

/** The other systems that the operator lets flows reach. */
export class Connectors {
  readonly dataSources: DataSources;
  readonly prepared: PreparedCommits;
  readonly mail: MailServer | undefined;
  readonly allowedHosts: string[];
  readonly #secrets: Map<string, string>;
  readonly #owners: Record<keyof ConnectorTenants, Owners>;

  constructor(commitLog: CommitLog, options: ConnectorOptions, onError: (error: unknown, message: string) => void) {
    const { data: hosts, error } = allowedHostsSchema.safeParse(options.allowedHosts?.join() ?? "");
    if (error) throw new RangeError(`allowedHosts ${error.issues[0]?.message}.`);
    const { dataSources = {}, secrets = {}, tenantsOf } = options;
    this.#owners = {
      dataSources: new Owners("data source", Object.keys(dataSources), tenantsOf?.dataSources),
      secrets: new Owners("secret", Object.keys(secrets), tenantsOf?.secrets),
    };
    this.dataSources = new DataSources(dataSources);
    this.prepared = new PreparedCommits(commitLog, this.dataSources, onError);
    this.mail = options.mail;
    this.#secrets = byPlainName(secrets);
    this.allowedHosts = hosts;
  }

  /** Those that a tenant's requests may use. */
  namesFor(tenant: string): { dataSources: string[]; secrets: string[] } {
    return { dataSources: this.#owners.dataSources.namesFor(tenant), secrets: this.#owners.secrets.namesFor(tenant) };
  }

  /** The hosts and secrets that one HTTP call may use. */
  reach(tenant: string): Reach {
    const own = this.#owners.secrets.namesFor(tenant);
    const secrets = new Map([...this.#secrets].filter(([name]) => own.includes(name)));
    return { allowedHosts: this.allowedHosts, secrets: new UsedSecrets(secrets, tenant) };
  }

  begin(tenant: string, held: Held, written?: string[]): Transaction {
    const reserve: DataSources["reserve"] = async (name, ...rest) => {
      if (!this.#owners.dataSources.namesFor(tenant).includes(plainName(name)))
        throw new ComponentFailure("sql-failed", noSuch("data source", name, tenant), "fatal");
      return this.dataSources.reserve(name, ...rest);
    };
    return new Transaction({ reserve }, this.prepared, held, written);
  }
}
