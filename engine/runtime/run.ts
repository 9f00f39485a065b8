import { chained } from "../base/hashes.ts";
import { canonicalJson } from "../base/json.ts";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Value } from "../base/value.ts";
import { type FlowNode, label, type ProcessModel, type UserTask } from "../model/graph.ts";
import type { Registry } from "../model/plugins.ts";
import { nodeIn } from "../model/resubmission.ts";
import { Agenda, type Move } from "./agenda.ts";
import { folded, isWideInstance, unfold, withOwnToken } from "./alike.ts";
import { Allowance } from "./allowance.ts";
import type { Behaviours, OutsideCalls } from "./behaviour.ts";
import type { Edit } from "./edits.ts";
import type { EventBody, HistoryEvent } from "./events.ts";
import { accessBehind, type Keyholding } from "./keyholding.ts";
import { Ledger, type RowSource } from "./ledger.ts";
import type { Working } from "./origins.ts";
import { placeOfKey } from "./readings.ts";
import type { Broadcast, Changes, ComponentReport, EventRow, Instance, Revision, Variable } from "./records.ts";
import type { State, Token, Wait } from "./state.ts";
import { Tokens } from "./tokens.ts";
import { Variables } from "./variables.ts";
import { dropWaits } from "./waits.ts";
import { type Waypoint, Waypoints } from "./waypoints.ts";

/** The version that a call activity asks for. */
export interface Callee {
  /** A key, or with `by: "id"` a version's id. */
  called: string;
  by: "latest" | "deployment" | "id" | "version" | "versionTag";
  /** The version, the tag, or for `deployment` the caller's own version. */
  value: string;
  mayFallBack: boolean;
}

/** Everything from outside that a command uses. */
export interface Ports {
  now: Date;
  /** The IANA zone of calendars and of dates that name none. */
  timeZone: string;
  newId(): string;
  actor: string | null;
  /** Those of the actor's that are the requester's. Absent where there are none, as nearly always. */
  requesterKeys?: Keyholding[];
  /** False for a job, which may bring anyone's signal, and for an integration that may not override here. */
  mayOverrule: boolean;
  /** Whether the process lets anyone decide a task for its holder. */
  allowsOverride: boolean;
  /** Whether an override must say why. */
  needsReason?: boolean;
  /** The job that makes this command, if one does. */
  jobId: string | null;

  registry: Registry;
  behaviours: Behaviours;
  rows: RowSource;
  /** For a command on one task. Until `wake`, it sees the other instances of a wide loop as they are stored. */
  onlyToken?: string;
  modelOf(definitionId: string): Promise<ProcessModel>;
  findCallee(
    callee: Callee,
  ): Promise<{ definitionId: string; suspended: boolean; recuseRequester: boolean } | undefined>;
  /** Whether a stored job or external task of the request has no attempts left. */
  hasIncident(): Promise<boolean>;
  membersOf(group: string): Promise<string[]>;
  managerOf(person: string): Promise<string | null>;
  departmentHeadOf(person: string): Promise<string | null>;
  activeAmong(people: string[]): Promise<string[]>;
  substitutesFor(people: string[]): Promise<Map<string, string[]>>;
  calendar(): Promise<Map<string, boolean>>;
}

/** One command on one request, in memory. Nothing reaches the database until `changes` is written. */
export class Run {
  readonly instance: Instance;
  readonly ports: Ports;
  readonly tokens: Tokens;
  readonly variables: Variables;
  readonly waypoints: Waypoints;
  readonly ledger: Ledger;
  readonly allowance: Allowance;
  readonly agenda = new Agenda();
  readonly revisions: Revision[] = [];
  /** Conditional events to look at before the next move. */
  readonly conditionsDue: { holder: Token; wait: Wait }[] = [];
  /** Submitted values that have changed since open rounds were last looked at. */
  readonly revised: State["replaced"] = [];
  readonly edits: Edit[] = [];
  working?: Working;
  /** Whether this command has made the change that the route must follow. Only then can it be refused for that. */
  isEditing = false;
  /** What the directory has said of people who hold tasks. */
  readonly substitutes = new Map<string, string[]>();
  /** Signals for other requests. */
  readonly broadcasts: Broadcast[] = [];
  /** How many signals, each thrown on receiving the last, led to this command. */
  hops = 0;
  /** The requester's manager, looked up once a model that names them is loaded. */
  manager?: string | null;
  skipsListeners = false;
  /** Without it, no other system is called: a component that would is left to a job. */
  calls?: OutsideCalls;
  readonly componentRuns: ComponentReport[] = [];
  /** Whether a loaded model has a time limit, so that other requests never look for one. */
  hasTimeLimits = false;
  readonly #hadEveryApproval: boolean;
  readonly #events: EventRow[] = [];
  readonly #models = new Map<string, ProcessModel>();

  static async over(instance: Instance, variables: Variable[], ports: Ports): Promise<Run> {
    const run = new Run(instance, variables, ports);
    await run.load(instance.definitionId);
    for (const { process } of instance.state.tokens) if (process) await run.load(process.definitionId);
    if (!ports.onlyToken || !isWideInstance(ports.onlyToken)) await run.wake();
    return run;
  }

  private constructor(instance: Instance, variables: Variable[], ports: Ports) {
    const { id, definitionId, businessKey, state } = instance;
    if (state.format !== 1) throw new Error(`The request ${id} was stored by a newer version.`);
    this.instance = instance;
    this.ports = ports;
    this.#hadEveryApproval = Boolean(state.hasEveryApproval);
    const root: Token = { ...state.root, id, parentId: null, elementId: "", process: { definitionId, businessKey } };
    const { onlyToken = "" } = ports;
    this.tokens = new Tokens(root, withOwnToken(state.tokens, onlyToken));
    this.variables = new Variables(variables);
    if (state.tokens.some((token) => isWideInstance(token.id)))
      this.variables.isUnread = (scopeId) => isWideInstance(scopeId) && scopeId !== onlyToken;
    this.waypoints = new Waypoints(state.route ?? []);
    if (!state.route && state.sequence && instance.status === "running") {
      this.waypoints.addFirst();
      this.waypoints.addBegun({ isUntraced: true, writes: state.hasWritten && [""] });
    }
    this.ledger = new Ledger(ports.rows);
    this.allowance = new Allowance(this.variables, () => this.#held());
  }

  /** For a run that has changed nothing: another one, whose tokens and variables can be played forward. */
  async copy(): Promise<Run> {
    const copy = await Run.over(structuredClone(this.instance), this.variables.live, this.ports);
    copy.ledger.adopt({ tasks: this.ledger.tasks.all() });
    return copy;
  }

  /** Whether there is a change that the route or an open round has yet to follow. */
  get hasChangedData(): boolean {
    return this.edits.length > 0 || this.revised.length > 0 || this.waypoints.mayBeOutdated;
  }

  /** Gives each instance of the wide loops its own token and its variables. Answers with the new tokens, by the old. */
  async wake(): Promise<Map<Token, Token[]>> {
    const { tokens, variables } = this;
    const { isUnread } = variables;
    if (!isUnread) return new Map();
    variables.adopt((await this.ports.rows.instanceVariables()).filter(({ scopeId }) => isUnread(scopeId)));
    variables.isUnread = undefined;
    return new Map(tokens.all().map((token) => [token, unfold(token).map((each) => tokens.add(each))]));
  }

  async load(definitionId: string): Promise<ProcessModel> {
    const model = this.#models.get(definitionId) ?? (await this.ports.modelOf(definitionId));
    this.#models.set(definitionId, model);
    this.hasTimeLimits ||= model.hasTimeLimits;
    const { requester } = this.instance;
    if (model.needsManager && this.manager === undefined) {
      this.manager = requester === null ? null : await this.ports.managerOf(requester);
    }
    return model;
  }

  /** The model of the request's own process. */
  get model(): ProcessModel {
    return this.modelWith(this.instance.definitionId);
  }

  /** The loaded models, the request's own first. */
  get models(): ProcessModel[] {
    return [...this.#models.values()];
  }

  modelWith(definitionId: string): ProcessModel {
    const model = this.#models.get(definitionId);
    if (!model) throw new Error(`The version ${definitionId} is not loaded.`);
    return model;
  }

  modelOf(token: Token): ProcessModel {
    return this.modelWith(this.placeOf(token).definitionId);
  }

  /** The process instance that a token is in. */
  placeOf(token: Token): { instanceId: string; definitionId: string } {
    const { id, process } = this.tokens.processOf(token);
    return { instanceId: id, definitionId: (process ?? this.instance).definitionId };
  }

  /** The token's own node, or another of its process. */
  nodeOf(token: Token, elementId = token.elementId): FlowNode {
    const model = this.modelOf(token);
    const node = nodeIn(model, elementId);
    if (!node) throw new Error(`The process "${model.id}" has no element "${elementId}".`);
    return node;
  }

  /** The step of a task or a round. */
  stepOf({ definitionId, step }: { definitionId: string | null; step: string }): UserTask {
    const model = this.modelWith(definitionId ?? this.instance.definitionId);
    const node = nodeIn(model, step);
    if (node?.type !== "userTask") throw new Error(`The process "${model.id}" has no user task "${step}".`);
    return node;
  }

  addToken(parent: Token, token: Omit<Token, "id" | "parentId" | "instanceId">, id = this.ports.newId()): Token {
    if (this.tokens.size >= limits.tokens) {
      const details = { element: label({ id: token.elementId }), limit: limits.tokens };
      throw new Refusal(
        "limit-reached",
        `At ${details.element} the request would have more than ${details.limit} paths at once.`,
        details,
      );
    }
    const parentId = parent === this.tokens.root ? null : parent.id;
    const instanceId = token.process ? id : parent.instanceId;
    return this.tokens.add({ id, parentId, instanceId, waypoint: parent.waypoint, ...token });
  }

  removeToken(token: Token): void {
    dropWaits(this, token);
    this.tokens.remove(token);
    this.variables.endScope(token.id);
  }

  /** Queues a move. It is dropped if its token is cancelled first. */
  plan(token: Token, perform: Move["perform"]): void {
    if (this.modelOf(token).dialect.finishesOnePathFirst) this.agenda.addNext({ token, perform });
    else this.agenda.addLast({ token, perform });
  }

  /** Appends to the history, and returns the event's number. `at` is the token or row that it happened to. */
  record(body: EventBody, at?: { instanceId?: string | null }): number {
    const { id: request, state } = this.instance;
    const { now, actor, requesterKeys } = this.ports;
    const sequence = ++state.sequence;
    const instance = at?.instanceId === request ? undefined : (at?.instanceId ?? undefined);
    const stamp = { request, instance, sequence, at: now.toISOString(), actor, revision: state.revision };
    // Not a spread: Node.js 20 is slow to add to an object that began as a copy of another.
    const event: HistoryEvent = Object.assign({}, body, stamp);
    if (requesterKeys) event.requesterAccess = accessBehind(body, actor, requesterKeys);
    const text = canonicalJson(event as unknown as Value);
    state.chain = chained(state.chain, text);
    this.#events.push({ sequence, at: now, event, text, hash: state.chain });
    return sequence;
  }

  /** All but the variables that can carry a value's text. */
  #held(): unknown[] {
    const { tasks, jobs, externalTasks } = this.ledger;
    const rows = [tasks.changed, jobs.changed, externalTasks.changed, this.#events.map(({ text }) => text)];
    return [rows, this.tokens.root, this.tokens.all(), this.waypoints.all(), this.broadcasts, this.componentRuns];
  }

  #route(): Waypoint[] {
    const { waypoints, tokens, instance } = this;
    waypoints.tidy(tokens.all());
    const counting = new Set(instance.state.steps.map(({ token }) => token));
    for (const waypoint of waypoints.all()) waypoint.rounds &&= waypoint.rounds.filter((token) => counting.has(token));
    return waypoints.all();
  }

  #inLiveScopes<Item>(byKey: Record<string, Item> = {}): Record<string, Item> | undefined {
    // An instance of a wide loop that this command has not read may have no token of its own.
    const isLive = (scopeId: string) => this.tokens.find(scopeId) || this.variables.isUnread?.(scopeId);
    const live = Object.entries(byKey).filter(([key]) => isLive(placeOfKey(this, key).scopeId));
    return live.length ? Object.fromEntries(live) : undefined;
  }

  changes(): Changes {
    const { instance, ledger, tokens } = this;
    const { waits, done } = tokens.root;
    const root = waits || done ? { waits, done } : undefined;
    const isRunning = instance.status === "running";
    const route = isRunning ? this.#route() : undefined;
    const { state } = instance;
    state.origins = isRunning ? this.#inLiveScopes(state.origins) : undefined;
    state.adjustments = isRunning ? this.#inLiveScopes(state.adjustments) : undefined;
    if (!isRunning) state.edited = undefined;
    return {
      instance: { ...instance, state: { ...instance.state, tokens: folded(tokens.all()), root, route } },
      gotEveryApproval: Boolean(state.hasEveryApproval) && !this.#hadEveryApproval,
      calledInstances: [...ledger.calledInstances.values()],
      tasks: [...ledger.tasks.changed],
      rounds: [...ledger.rounds.changed],
      seats: [...ledger.seats.changed],
      variables: this.variables.changed,
      events: this.#events,
      revisions: this.revisions,
      participants: [...ledger.participants.values()],
      jobs: [...ledger.jobs.changed],
      externalTasks: [...ledger.externalTasks.changed],
      subscriptions: [...ledger.subscriptions.changed],
      broadcasts: this.broadcasts,
      componentRuns: this.componentRuns,
      removed: {
        jobs: ledger.jobs.removed,
        externalTasks: ledger.externalTasks.removed,
        subscriptions: ledger.subscriptions.removed,
      },
    };
  }
}

export function checkRunning({ instance: { status } }: Run): void {
  if (status !== "running")
    throw new Refusal("request-ended", `This request has already ended (${status}).`, { requestStatus: status });
}

export function checkActive({ instance }: Run): void {
  if (instance.suspended) throw new Refusal("suspended", "This request is suspended.");
}
