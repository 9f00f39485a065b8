import { NIL, v5 as uuidOf } from "uuid";
import type { Clock } from "../base/clock.ts";
import type { Connectors } from "../connectors/connectors.ts";
import type { Held, Transaction } from "../connectors/transaction.ts";
import { type Component, onlyComputes } from "../model/component.ts";
import type { OutsideCalls } from "../runtime/behaviour.ts";
import type { CallOutcome, ComponentReport } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import type { Journal } from "./journal.ts";
import { commitAt, rollBackAt, unfreezeVariables } from "./transactions.ts";

// A run calls other systems only while it holds no lock. A start holds none, and makes its calls as it comes to them.
// Under a lock the token is held for a job, which runs twice. First it rehearses on a copy of the request, makes the calls
// and notes their outcomes in a journal. Then a command replays it under the lock, with the outcomes from that journal.

export interface StartCalls {
  /** A job makes this start, and would repeat all its writes with each attempt. So its tokens are held as under a lock. */
  isRetried: boolean;
  /** Awaited once, ahead of the first component. */
  before?(): Promise<void>;
}

export interface JobCalls {
  /** A component's token, or a transaction's. The calls are those at and under it. */
  tokenId: string;
  journal: Journal;
  isReplay: boolean;
}

/** Ends a job's rehearsal where its token's work does. What follows is for the command alone. */
export class Rehearsed extends Error {}

export interface OpenTransaction {
  transaction: Transaction;
  reports: ComponentReport[];
  /** The called flows, transactional themselves, that have written in it and not yet ended. */
  joined: Set<Token>;
}

/** A run's right to call other systems, and the calls that it has made. */
export class Calls implements OutsideCalls {
  readonly connectors: Connectors;
  readonly clock: Clock;
  readonly job: JobCalls | undefined;
  /** By the token that each ends with. */
  readonly open = new Map<Token, OpenTransaction>();
  /** The variables that a replay sees as its rehearsal did. */
  frozen: string[] = [];
  readonly #held: Held = new Map();
  readonly #seed: string;
  readonly #start: StartCalls | undefined;
  #ready: Promise<void> | undefined;
  readonly #visits = new Map<string, number>();
  readonly #lines = new Map<string, Token[]>();

  /** `seed` is the same in each attempt at the same work. */
  constructor(
    { connectors, clock }: { connectors: Connectors; clock: Clock },
    seed: string,
    { job, start }: { job?: JobCalls; start?: StartCalls },
  ) {
    this.connectors = connectors;
    this.clock = clock;
    this.job = job;
    this.#seed = seed;
    this.#start = start;
  }

  get hasOpenTransaction(): boolean {
    return this.open.size > 0;
  }

  isInJob(run: Run, token: Token): boolean {
    return callsAt(run, token)?.job !== undefined;
  }

  commitAt(run: Run, token: Token): Promise<boolean> {
    return commitAt(run, token);
  }

  rollBackAt(run: Run, token: Token): Promise<void> {
    return rollBackAt(run, this, token);
  }

  async cancelled(run: Run, token: Token): Promise<void> {
    await rollBackAt(run, this, token);
    this.ended(token);
    unfreezeVariables(run, token);
  }

  mayMake(component: Component): boolean {
    return !this.#start?.isRetried || onlyComputes(component);
  }

  /** A called process with no tenant has its caller's, or a tenant could reach any data source through one. */
  begin(run: Run, written?: string[]): Transaction {
    return this.connectors.begin(run.instance.tenant, this.#held, written);
  }

  /** Names the next visit to a token's element. Ids differ between attempts, and the order of visits does not. */
  nextName(run: Run, token: Token): string {
    const element = elementName(run, token);
    const visit = (this.#visits.get(element) ?? 0) + 1;
    this.#visits.set(element, visit);
    const name = `${element} ${visit}`;
    if (this.job) this.#lines.set(name, run.tokens.lineOf(token));
    return name;
  }

  idempotencyKeyOf(name: string): string {
    return uuidOf(`${this.#seed} ${name}`, NIL);
  }

  /** The outcome that the journal has, or else that of `make`. A replay makes none. */
  async outcomeOf(name: string, make: () => Promise<CallOutcome>): Promise<CallOutcome | undefined> {
    this.#ready ??= this.#start?.before?.();
    await this.#ready;
    if (!this.job) return make();
    const { journal, isReplay } = this.job;
    if (!journal.outcomes.has(name) && !isReplay) journal.outcomes.set(name, await make());
    return journal.outcomes.get(name);
  }

  outcomesUnder(token: Token): Record<string, CallOutcome> {
    const all = [...(this.job?.journal.outcomes ?? [])];
    return Object.fromEntries(all.filter(([name]) => this.#lines.get(name)?.includes(token)));
  }

  /** Says that a token's work is over, done or failed. A job's rehearsal stops there. */
  ended(token: Token): void {
    if (this.job?.tokenId === token.id && !this.job.isReplay) throw new Rehearsed();
  }
}

const elementName = (run: Run, token: Token) => `${run.modelOf(token).id} ${token.elementId}`;

/** What a token's call is named by the job that it is held for. */
export const firstName = (run: Run, token: Token) => `${elementName(run, token)} 1`;

export const callsIn = ({ calls }: Run) => (calls instanceof Calls ? calls : undefined);

/** Undefined where this token's calls are for a job to make. */
export function callsAt(run: Run, token: Token): Calls | undefined {
  const calls = callsIn(run);
  const tokenId = calls?.job?.tokenId;
  return tokenId === undefined || run.tokens.lineOf(token).some(({ id }) => id === tokenId) ? calls : undefined;
}
