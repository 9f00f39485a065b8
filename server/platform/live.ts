import { oversees, reaches, type Viewer } from "./access.ts";
import type { Database } from "./database/open.ts";
import { log } from "./log.ts";

export interface Watcher {
  viewer: Viewer;
  changed(): void;
  /** Called when the server stops. */
  closed(): void;
}

const channel = "countersign_requests";
const gatherMs = 100;
/** A notification's payload must stay under 8000 bytes. */
const idsPerNotification = 200;

/** A stand-in's inbox also lists the tasks of those whom they stand in for. */
const peopleOf = ({ id, standsInFor = [] }: Viewer) => [id, ...standsInFor];

/**
 * Tells open pages, on every node, that a request which they can see has changed. It is sent after the commit and not
 * in it, where NOTIFY would make all commits queue on one lock. A lost one only leaves a page stale.
 */
export class Live {
  readonly #database: Database;
  readonly #watchers = new Set<Watcher>();
  readonly #changed = new Set<string>();
  #timer?: NodeJS.Timeout;
  #closed = false;

  constructor(database: Database) {
    this.#database = database;
  }

  async listen(): Promise<void> {
    if (this.#database.embedded) return;
    await this.#database.sql.listen(channel, (ids) => this.#attempt(this.#deliver(ids.split(","))));
  }

  announce(requestId: string): void {
    if (this.#closed) return;
    this.#changed.add(requestId);
    this.#timer ??= setTimeout(() => this.#attempt(this.#flush()), gatherMs).unref();
  }

  watch(watcher: Watcher): () => void {
    if (this.#closed) watcher.closed();
    else this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    for (const watcher of this.#watchers) watcher.closed();
    this.#watchers.clear();
  }

  async #flush(): Promise<void> {
    const ids = [...this.#changed];
    this.#changed.clear();
    this.#timer = undefined;
    if (this.#database.embedded) return this.#deliver(ids);
    while (ids.length)
      await this.#database.sql`select pg_notify(${channel}, ${ids.splice(0, idsPerNotification).join(",")})`;
  }

  async #deliver(ids: string[]): Promise<void> {
    if (!this.#watchers.size) return;
    const names = [...this.#watchers].flatMap(({ viewer }) => [...peopleOf(viewer), ...viewer.groups]);
    const rows = await this.#database.sql<
      { tenant: string; processId: string | null; kind: string | null; name: string }[]
    >`
      select distinct instance.tenant, process_id as "processId", kind, participant.name
      from instance join definition on definition.id = definition_id
      left join participant on root_id = instance.id and participant.name = any(${names}::text[])
      where instance.id = any(${ids}::text[])
      union select tenant, null, 'person', person_id from notification
      where root_id = any(${ids}::text[]) and person_id = any(${names}::text[])`;
    for (const { viewer, changed } of this.#watchers) {
      const sees = ({ tenant, processId, kind, name }: (typeof rows)[number]) =>
        reaches(viewer, tenant) &&
        (oversees(viewer) ||
          viewer.manages?.includes(processId ?? "") ||
          (kind === "person" ? peopleOf(viewer).includes(name) : viewer.groups.includes(name)));
      if (rows.some(sees)) changed();
    }
  }

  #attempt(work: Promise<void>): void {
    work.catch((err) => log.warn({ err }, "A live update was not delivered"));
  }
}
