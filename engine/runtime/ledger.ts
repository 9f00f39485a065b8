import { instanceIdIn } from "./alike.ts";
import type {
  CalledInstance,
  ExternalTask,
  Job,
  Participant,
  Round,
  Seat,
  Subscription,
  Task,
  Variable,
} from "./records.ts";
import type { Token } from "./state.ts";

/** `next` is the first seat that waits for its turn. */
export type SeatFilter = { holder: string } | "next";

/** Reads that a command makes only when it needs them, inside its own transaction. */
export interface RowSource {
  /** The tasks that are open, or that wait for their turn. */
  openTasks(): Promise<Task[]>;
  tasksAt(tokenId: string): Promise<Task[]>;
  /** The tasks that someone holds or has decided at the instances of a wide loop. */
  tasksInLoop(loopId: string, person: string): Promise<Task[]>;
  /** The variables of the instances of wide loops. */
  instanceVariables(): Promise<Variable[]>;
  round(id: string): Promise<Round[]>;
  seats(roundId: string, which?: SeatFilter): Promise<Seat[]>;
}

export const isPending = ({ state }: Task | Seat) => state === "open" || state === "waiting";

/** The rows of one kind that a command has seen. A row read twice is one object, so no change to it is lost. */
class Rows<Row extends { id: string }> {
  readonly changed = new Set<Row>();
  readonly removed: string[] = [];
  readonly #byId = new Map<string, Row>();

  adopt(rows: Row[]): void {
    for (const row of rows) if (!this.#byId.has(row.id)) this.#byId.set(row.id, row);
  }

  add(row: Row): Row {
    this.adopt([row]);
    this.changed.add(row);
    return row;
  }

  update(row: Row, changes: Partial<Row>): void {
    this.changed.add(Object.assign(row, changes));
  }

  remove(id: string): void {
    const row = this.#byId.get(id);
    if (row) this.changed.delete(row);
    this.#byId.delete(id);
    this.removed.push(id);
  }

  has(id: string): boolean {
    return this.#byId.has(id);
  }

  get(id: string): Row {
    const row = this.#byId.get(id);
    if (!row) throw new Error(`The row ${id} is not loaded.`);
    return row;
  }

  all(): Row[] {
    return [...this.#byId.values()];
  }

  where(test: (row: Row) => boolean): Row[] {
    return this.all().filter(test);
  }
}

/** Rows that are also found by what they belong to, which never changes. */
class GroupedRows<Row extends { id: string }> extends Rows<Row> {
  readonly #groupOf: (row: Row) => string;
  readonly #groups = new Map<string, Row[]>();

  constructor(groupOf: (row: Row) => string) {
    super();
    this.#groupOf = groupOf;
  }

  override adopt(rows: Row[]): void {
    for (const row of rows) {
      if (this.has(row.id)) continue;
      super.adopt([row]);
      const group = this.#groups.get(this.#groupOf(row)) ?? [];
      group.push(row);
      this.#groups.set(this.#groupOf(row), group);
    }
  }

  of(owner: string): Row[] {
    return this.#groups.get(owner)?.filter(({ id }) => this.has(id)) ?? [];
  }
}

/** A command's view of its request's rows. A vote loads its own seat and no other. */
export class Ledger {
  readonly tasks = new GroupedRows<Task>(({ tokenId }) => tokenId);
  readonly rounds = new Rows<Round>();
  readonly seats = new GroupedRows<Seat>(({ roundId }) => roundId);
  readonly jobs = new Rows<Job>();
  readonly externalTasks = new Rows<ExternalTask>();
  readonly subscriptions = new Rows<Subscription>();
  readonly calledInstances = new Map<string, CalledInstance>();
  readonly participants = new Map<string, Participant>();
  readonly #source: RowSource;
  readonly #completeRounds = new Set<string>();
  readonly #completeTokens = new Set<string>();
  #hasOpenTasks = false;

  constructor(source: RowSource) {
    this.#source = source;
  }

  adopt(rows: { tasks?: Task[]; rounds?: Round[]; seats?: Seat[]; externalTasks?: ExternalTask[] }): void {
    this.tasks.adopt(rows.tasks ?? []);
    this.rounds.adopt(rows.rounds ?? []);
    this.seats.adopt(rows.seats ?? []);
    this.externalTasks.adopt(rows.externalTasks ?? []);
  }

  addRound(round: Round): Round {
    this.#completeRounds.add(round.id);
    return this.rounds.add(round);
  }

  admit(kind: Participant["kind"], ...names: (string | null)[]): void {
    for (const name of names) if (name !== null) this.participants.set(`${kind}:${name}`, { kind, name });
  }

  async openTasks(): Promise<Task[]> {
    if (!this.#hasOpenTasks) this.tasks.adopt(await this.#source.openTasks());
    this.#hasOpenTasks = true;
    return this.tasks.where(isPending).sort((a, b) => a.sequence - b.sequence);
  }

  /** Those of one token. */
  async openTasksAt({ id }: Token): Promise<Task[]> {
    if (!this.#hasOpenTasks) await this.openTasks();
    return this.tasks
      .of(id)
      .filter(isPending)
      .sort((a, b) => a.sequence - b.sequence);
  }

  /** The open or waiting task of a token at a step with no policy. It costs the same however many tasks there are. */
  async ownTaskAt({ id }: Token): Promise<Task | undefined> {
    if (!this.#hasOpenTasks) await this.openTasks();
    return this.tasks.of(id).find((task) => task.parentId === null && task.roundId === null && isPending(task));
  }

  /** Every task that a token has had, oldest first. */
  async tasksAt(tokenId: string): Promise<Task[]> {
    if (!this.#completeTokens.has(tokenId)) this.tasks.adopt(await this.#source.tasksAt(tokenId));
    this.#completeTokens.add(tokenId);
    return this.tasks.of(tokenId).sort((a, b) => a.sequence - b.sequence);
  }

  /** At least those of `person`. */
  async tasksInLoop(loopId: string, person: string): Promise<Task[]> {
    this.tasks.adopt(await this.#source.tasksInLoop(loopId, person));
    return this.tasks.where(({ tokenId }) => tokenId.startsWith(instanceIdIn(loopId, "")));
  }

  async round(id: string): Promise<Round> {
    if (!this.rounds.has(id)) this.rounds.adopt(await this.#source.round(id));
    return this.rounds.get(id);
  }

  async seatsOf(roundId: string): Promise<Seat[]> {
    if (!this.#completeRounds.has(roundId)) this.seats.adopt(await this.#source.seats(roundId));
    this.#completeRounds.add(roundId);
    return this.seats.of(roundId).sort((a, b) => a.position - b.position);
  }

  async seatWith(roundId: string, which: SeatFilter): Promise<Seat | undefined> {
    const stored = this.#completeRounds.has(roundId) ? [] : await this.#source.seats(roundId, which);
    this.seats.adopt(stored);
    // An automatic vote can open a second seat in one command, and the stored rows know nothing of the first.
    if (stored.some(({ id, state }) => this.seats.get(id).state !== state)) await this.seatsOf(roundId);
    const matches = (seat: Seat) => (which === "next" ? seat.state === "waiting" : seat.holder === which.holder);
    return this.seats
      .of(roundId)
      .filter(matches)
      .sort((a, b) => a.position - b.position)[0];
  }
}

/** Whose task it is, also while a delegate looks at it. */
export const holderOf = (task: Task) => (task.delegation === "pending" ? task.owner : task.assignee);
