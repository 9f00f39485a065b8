import type { Sql } from "postgres";
import { allowedHostsSchema } from "./allowed-hosts.ts";
import { DataSources } from "./data-sources.ts";
import type { Reach } from "./http.ts";
import type { CommitLog } from "./prepared-commits.ts";
import { PreparedCommits } from "./prepared-commits.ts";
import { byPlainName, UsedSecrets } from "./secrets.ts";
import type { MailServer } from "./smtp.ts";
import { type Held, Transaction } from "./transaction.ts";

export interface ConnectorOptions {
  /** PostgreSQL databases for SQL and table components, by name: a URL, or a postgres.js pool. Never the engine's own. */
  dataSources?: Record<string, string | Sql>;
  /** What `${secret('name')}` stands for in an HTTP component. */
  secrets?: Record<string, string>;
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
  readonly #secrets: Map<string, string>;
  readonly #allowedHosts: string[];

  constructor(commitLog: CommitLog, options: ConnectorOptions, onError: (error: unknown, message: string) => void) {
    const { data: hosts, error } = allowedHostsSchema.safeParse(options.allowedHosts?.join() ?? "");
    if (error) throw new RangeError(`allowedHosts ${error.issues[0]?.message}.`);
    this.dataSources = new DataSources(options.dataSources ?? {});
    this.prepared = new PreparedCommits(commitLog, this.dataSources, onError);
    this.mail = options.mail;
    this.#secrets = byPlainName(options.secrets ?? {});
    this.#allowedHosts = hosts;
  }

  names(): { dataSources: string[]; secrets: string[] } {
    return { dataSources: this.dataSources.names, secrets: [...this.#secrets.keys()].sort() };
  }

  /** The hosts and secrets that one HTTP call may use. */
  reach(): Reach {
    return { allowedHosts: this.#allowedHosts, secrets: new UsedSecrets(this.#secrets) };
  }

  begin(held: Held, written?: string[]): Transaction {
    return new Transaction(this.dataSources, this.prepared, held, written);
  }
}
