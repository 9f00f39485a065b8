import { setImmediate } from "node:timers/promises";
import { limits } from "../limits.ts";
import { type FlowNode, label, type ProcessModel, type UserTask } from "../model/graph.ts";
import type { Registry } from "../plugins.ts";
import { Refusal } from "../refusal.ts";
import { canonicalJson } from "../variables/json.ts";
import type { Value } from "../variables/value.ts";
import type { EventBody, HistoryEvent } from "./events.ts";
import { Ledger, type RowSource } from "./ledger.ts";
import type { Changes, EventRow, Instance, Revision, Variable } from "./records.ts";
import type { Token } from "./state.ts";
import { Tokens } from "./tokens.ts";
import { Variables } from "./variables.ts";
import { dropWaits } from "./waits.ts";

/** Everything from outside that a command uses. */
export interface Ports {
  now: Date;
  /** The IANA zone of calendars and of dates that name none. */
  timeZone: string;
  newId(): string;
  actor: string | null;
  /** Set while a job runs. It is the same in each attempt. */
  jobId: string | null;
  registry: Registry;
  rows: RowSource;
  membersOf(group: string): Promise<string[]>;
  managerOf(person: string): Promise<string | null>;
}

type Move = { token: Token; perform(): Promise<void> };

/** One command on one request, in memory. Nothing reaches the database until `changes` is written. */
export class Run {
  readonly model: ProcessModel;
  readonly instance: Instance;
  readonly ports: Ports;
  readonly tokens: Tokens;
  readonly variables: Variables;
  readonly ledger: Ledger;
  readonly revisions: Revision[] = [];
  skipsListeners = false;
  readonly #events: EventRow[] = [];
  readonly #agenda: Move[] = [];

  constructor(model: ProcessModel, instance: Instance, variables: Variable[], ports: Ports) {
    if (instance.state.format !== 1) throw new Error(`The request ${instance.id} was stored by a newer version.`);
    this.model = model;
    this.instance = instance;
    this.ports = ports;
    this.tokens = new Tokens(instance.state.tokens);
    this.variables = new Variables(variables);
    this.ledger = new Ledger(ports.rows);
  }

  nodeOf({ elementId }: Pick<Token, "elementId">): FlowNode {
    const node = this.model.nodes.get(elementId);
    if (!node) throw new Error(`The process "${this.model.id}" has no element "${elementId}".`);
    return node;
  }

  userTask(id: string): UserTask {
    const node = this.model.nodes.get(id);
    if (node?.type !== "userTask") throw new Error(`The process "${this.model.id}" has no user task "${id}".`);
    return node;
  }

  addToken(token: Omit<Token, "id">): Token {
    return this.tokens.add({ id: this.ports.newId(), ...token });
  }

  removeToken(token: Token): void {
    dropWaits(this, token);
    this.tokens.remove(token);
    this.variables.endScope(token.id);
  }

  /** Queues a move. It is dropped if its token is cancelled first. */
  plan(token: Token, perform: Move["perform"]): void {
    this.#agenda.push({ token, perform });
  }

  /** First in, first out, so parallel paths advance in step and a long process never deepens the stack. */
  async drain(): Promise<void> {
    for (const [index, { token, perform }] of this.#agenda.entries()) {
      if (index >= limits.movesPerCommand) {
        const element = label(this.nodeOf(token));
        const message = `After ${limits.movesPerCommand} moves the process still has not come to wait. It loops through ${element}.`;
        throw new Refusal("limit-reached", message, { element, limit: limits.movesPerCommand });
      }
      // Lets other callers' work in during a long run.
      if (index % 1000 === 999) await setImmediate();
      if (this.tokens.isLive(token)) await perform();
    }
    this.#agenda.length = 0;
  }

  /** Appends to the history, and returns the event's number. */
  record(body: EventBody): number {
    const { id: request, state } = this.instance;
    const { now, actor } = this.ports;
    const sequence = ++state.sequence;
    const event: HistoryEvent = { ...body, request, sequence, at: now.toISOString(), actor, revision: state.revision };
    this.#events.push({ sequence, type: body.type, at: now, text: canonicalJson(event as unknown as Value) });
    return sequence;
  }

  changes(): Changes {
    const { instance, ledger } = this;
    return {
      instance: { ...instance, state: { ...instance.state, tokens: this.tokens.all() } },
      tasks: [...ledger.tasks.changed],
      rounds: [...ledger.rounds.changed],
      seats: [...ledger.seats.changed],
      variables: this.variables.changed,
      events: this.#events,
      revisions: this.revisions,
      participants: [...ledger.participants.values()],
      jobs: [...ledger.jobs.changed],
      externalTasks: [...ledger.externalTasks.changed],
      removed: { jobs: ledger.jobs.removed, externalTasks: ledger.externalTasks.removed },
    };
  }
}
