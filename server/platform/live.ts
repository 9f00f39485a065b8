import { randomUUID } from "node:crypto";
import { newId } from "../../engine/base/ids.ts";
import { oversees, reaches, type Viewer } from "./access.ts";
import { Backlog } from "./backlog.ts";
import type { Database } from "./database/open.ts";
import { log } from "./log.ts";

export interface Watcher {
  viewer: Viewer;
  /** The key of the sign-in that it belongs to. */
  signIn: string;
  changed(): void;
  /** Called when the server stops, or the person signs out. */
  closed(): void;
}

const channel = "countersign_requests";
const signOutChannel = "countersign_sign_outs";
const gatherMs = 100;
/** A notification's payload must stay under 8000 bytes. */
const idsPerNotification = 200;
/**
 * A page that connects later than this after it was read is simply read again. It is a time and not a number of changes,
 * because being told to read again would then say how busy other people's requests are.
 */
const rememberedMs = 30_000;

/** A stand-in's inbox also lists the tasks of those whom they stand in for. */
const peopleOf = ({ id, standsInFor = [] }: Viewer) => [id, ...standsInFor];

/** Notes these as of now, and forgets what is too old. */
function remember(times: Map<string, number>, keys: string[]): void {
  const now = performance.now();
  for (const key of keys) {
    times.delete(key);
    times.set(key, now);
  }
  for (const [key, at] of times) {
    if (at >= now - rememberedMs) break;
    times.delete(key);
  }
}

/**
 * Tells open pages, on every node, that a request which they can see has changed. It is sent after the commit and not
 * in it, where NOTIFY would make all commits queue on one lock. Only a node that dies in that moment leaves a page stale.
 */
export class Live {
  readonly #database: Database;
  readonly #node = newId();
  readonly #changedElsewhere: (requestId: string) => void;
  readonly #watchers = new Set<Watcher>();
  readonly #changed = new Set<string>();
  /** When each mark was taken and each request last changed, oldest first. */
  readonly #marks = new Map<string, number>();
  readonly #recent = new Map<string, number>();
  readonly #toSend: Backlog;
  readonly #toTell: Backlog;
  #timer?: NodeJS.Timeout;
  #closed = false;

  /** `changedElsewhere` hears of each request that another node announces. */
  constructor(database: Database, changedElsewhere: (requestId: string) => void = () => {}) {
    this.#database = database;
    this.#changedElsewhere = changedElsewhere;
    const failed = (err: unknown) => log.warn({ err }, "A live update was not delivered; it will be tried again");
    const send = (ids: string[]) => database.sql`select pg_notify(${channel}, ${[this.#node, ...ids].join(",")})`;
    this.#toSend = new Backlog(idsPerNotification, send, failed);
    this.#toTell = new Backlog(idsPerNotification, (ids) => this.#tell([...this.#watchers], ids), failed);
  }

  async listen(): Promise<void> {
    if (this.#database.embedded) return;
    // This runs again whenever a lost connection is back. What was sent meanwhile is unknown.
    const listening = () => {
      this.#marks.clear();
      for (const watcher of this.#watchers) watcher.changed();
    };
    const heard = (payload: string) => {
      const [node, ...ids] = payload.split(",");
      if (node !== this.#node) for (const id of ids) this.#changedElsewhere(id);
      this.#deliver(ids);
    };
    await this.#database.sql.listen(channel, heard, listening);
    await this.#database.sql.listen(signOutChannel, (key) => this.#closeSignIn(key));
  }

  /** Closes that sign-in's watchers, on every node. */
  async endSignIn(key: string): Promise<void> {
    this.#closeSignIn(key);
    if (!this.#database.embedded) await this.#database.sql`select pg_notify(${signOutChannel}, ${key})`;
  }

  announce(requestId: string): void {
    if (this.#closed) return;
    this.#changed.add(requestId);
    this.#timer ??= setTimeout(() => this.#flush(), gatherMs).unref();
  }

  /** Stands for this moment on this node, and says nothing itself. A page takes one before it reads, and gives it to `watch`. */
  mark(): string {
    const mark = randomUUID();
    remember(this.#marks, [mark]);
    return mark;
  }

  /** The watcher also hears of what has changed since the mark. Without one, anything may have. */
  watch(watcher: Watcher, since: string | null): () => void {
    if (this.#closed) watcher.closed();
    else {
      this.#watchers.add(watcher);
      this.#catchUp(watcher, since);
    }
    return () => this.#watchers.delete(watcher);
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#timer);
    this.#toSend.close();
    this.#toTell.close();
    for (const watcher of this.#watchers) watcher.closed();
    this.#watchers.clear();
  }

  #closeSignIn(key: string): void {
    for (const watcher of this.#watchers) if (watcher.signIn === key) watcher.closed();
  }

  #flush(): void {
    const ids = [...this.#changed];
    this.#changed.clear();
    this.#timer = undefined;
    if (this.#database.embedded) this.#deliver(ids);
    else this.#toSend.add(ids);
  }

  #catchUp(watcher: Watcher, mark: string | null): void {
    const since = this.#marks.get(mark ?? "");
    if (since === undefined || since < performance.now() - rememberedMs) {
      watcher.changed();
      return;
    }
    const missed = [...this.#recent].filter(([, at]) => at >= since).map(([id]) => id);
    this.#tell([watcher], missed).catch((err) => {
      log.warn({ err }, "What a page has missed could not be looked up, so it is read again");
      if (this.#watchers.has(watcher)) watcher.changed();
    });
  }

  #deliver(ids: string[]): void {
    remember(this.#recent, ids);
    this.#toTell.add(ids);
  }

  async #tell(watchers: Watcher[], ids: string[]): Promise<void> {
    if (!watchers.length || !ids.length) return;
    const names = [...new Set(watchers.flatMap(({ viewer }) => [...peopleOf(viewer), ...viewer.groups]))];
    const rows = await this.#database.sql<
      { tenant: string; processId: string | null; kind: string | null; name: string }[]
    >`
      select distinct instance.tenant, process_id as "processId", kind, participant.name
      from instance join definition on definition.id = definition_id
      left join participant on root_id = instance.id and participant.name = any(${names}::text[])
      where instance.id = any(${ids}::text[])
      union select tenant, null, 'person', person_id from notification
      where root_id = any(${ids}::text[]) and person_id = any(${names}::text[])`;
    // By tenant, so that a watcher costs the same however much has changed.
    const concerned = new Map<string, Set<string>>();
    for (const { tenant, processId, kind, name } of rows) {
      const keys = concerned.get(tenant) ?? new Set();
      if (processId) keys.add(`process ${processId}`);
      if (kind) keys.add(`${kind === "person" ? "person" : "group"} ${name}`);
      concerned.set(tenant, keys);
    }
    for (const watcher of watchers) {
      const { viewer } = watcher;
      const own = [
        ...peopleOf(viewer).map((id) => `person ${id}`),
        ...viewer.groups.map((id) => `group ${id}`),
        ...(viewer.manages ?? []).map((id) => `process ${id}`),
      ];
      const sees = ([tenant, keys]: [string, Set<string>]) =>
        reaches(viewer, tenant) && (oversees(viewer) || own.some((key) => keys.has(key)));
      if (this.#watchers.has(watcher) && [...concerned].some(sees)) watcher.changed();
    }
  }
}
