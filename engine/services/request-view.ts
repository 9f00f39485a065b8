import type { Actor } from "../approvals/actor.ts";
import type { TaskOffers } from "../approvals/offers.ts";
import { requestOffers, taskOffers, verdictsAfter } from "../approvals/offers.ts";
import { checkMaySteer } from "../approvals/recusal.ts";
import { checkMayRemoveSeat, isAllowed, isAsked } from "../approvals/rights.ts";
import { nodesAhead } from "../approvals/route-ahead.ts";
import { successorAt } from "../approvals/successors.ts";
import type { TypedValue } from "../base/value.ts";
import { correctableFields } from "../commands/correct.ts";
import { unchangedByRejection } from "../commands/decide.ts";
import type { Field } from "../forms/field.ts";
import type { ProcessModel, UserTask } from "../model/graph.ts";
import type { Rename } from "../model/named-people.ts";
import { resubmissionOf } from "../model/resubmission.ts";
import type { HistoryEvent } from "../runtime/events.ts";
import { isPending } from "../runtime/ledger.ts";
import type { Instance, Round, Seat, Task } from "../runtime/records.ts";
import { checkRunning, type Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { StepRound, Verdict } from "../runtime/state.ts";
import { type PathTaken, pathTaken } from "./path-taken.ts";
import type { Status } from "./request.ts";
import { statusOf } from "./request.ts";

/** A request's row, with what the product may know of its state document. */
export interface RequestFacts extends Omit<Instance, "state" | "status"> {
  status: Status;
  /** Until the requester or the step that it went back to has acted. */
  isReturned: boolean;
  /** It still runs, and only waits to be carried out. A return or a correction can undo that. */
  hasEveryApproval: boolean;
  revision: number;
  /** The names of the variables that it was started with. */
  startedWith: string[];
  /** The number of its last event. */
  sequence: number;
  /** The visits to steps whose verdicts no return has undone, each by its token. */
  standingVisits: { step: string; token?: string }[];
}

/** A request as the product sees it, real or tried: it can ask questions, and change nothing. */
export class RequestView {
  readonly instance: RequestFacts;
  readonly tasks: Task[];
  readonly rounds: Round[];
  readonly seats: Seat[];
  readonly events: HistoryEvent[];
  readonly #run: Run;

  /** The run must have all of its rows loaded, or those of an excerpt. */
  constructor(run: Run, events: HistoryEvent[]) {
    const { state, ...row } = run.instance;
    this.#run = run;
    this.instance = {
      ...row,
      status: statusOf(run.instance),
      isReturned: row.status === "running" && state.returned !== undefined,
      hasEveryApproval: row.status === "running" && Boolean(state.hasEveryApproval),
      revision: state.revision,
      startedWith: state.facts ?? [],
      sequence: state.sequence,
      standingVisits: state.steps.filter(({ undone }) => !undone).map(({ step, token }) => ({ step, token })),
    };
    this.tasks = run.ledger.tasks.all();
    this.rounds = run.ledger.rounds.all();
    this.seats = run.ledger.seats.all();
    this.events = events;
  }

  /** The model of the request's own process. */
  get model(): ProcessModel {
    return this.#run.model;
  }

  /** The request's own model first, then those of the processes that it has called. */
  get models(): ProcessModel[] {
    return this.#run.models;
  }

  modelWith(definitionId: string): ProcessModel {
    return this.#run.modelWith(definitionId);
  }

  stepOf(row: Pick<Task | Round, "definitionId" | "step">): UserTask {
    return this.#run.stepOf(row);
  }

  /** The variables of the request's own process. */
  variables(): Map<string, TypedValue> {
    return new Scope(this.#run).all();
  }

  /** A variable as an open task's step sees it. */
  variableAt({ tokenId }: Task, name: string): TypedValue | undefined {
    return new Scope(this.#run, this.#run.tokens.get(tokenId)).get(name);
  }

  path(): PathTaken {
    return pathTaken(this.#run, this.events);
  }

  /** Whether it gave a verdict that going back has undone, or that a later round of its step has replaced. */
  isSuperseded({ step, number, state }: Round): boolean {
    const counts = (each: StepRound) => each.step === step && each.round === number && !each.undone;
    return (state === "accepted" || state === "rejected") && !this.#run.instance.state.steps.some(counts);
  }

  /** The verdict that stands at a task's step. Where it ran several times side by side, a rejection wins. */
  verdictAt({ step, instanceId }: Pick<Task, "step" | "instanceId">): Verdict | null {
    const isCalled = instanceId !== this.instance.id;
    const verdicts = this.#run.instance.state.steps
      .filter((each) => each.step === step && Boolean(each.calls) === isCalled && !each.undone)
      .map(({ verdict }) => verdict);
    if (verdicts.includes("rejected")) return "rejected";
    return verdicts.length && !verdicts.includes(null) ? "accepted" : null;
  }

  /** The steps that may still come if every approver says yes. */
  async stepsAhead(): Promise<{ step: UserTask; model: ProcessModel; isCertain: boolean; successorOf: Rename }[]> {
    const run = await this.#run.copy();
    return nodesAhead(run).flatMap(({ node: step, scout, isCertain }) => {
      const model = run.modelOf(scout);
      // The requester's task after a return is open, though no token enters it.
      if (step.type !== "userTask" || step === resubmissionOf(model)) return [];
      const successorOf = (person: string) => successorAt(run, { ...run.placeOf(scout), step: step.id }, person);
      return { step, model, isCertain, successorOf };
    });
  }

  /** Refuses an actor who may not correct it. */
  correctableFields(actor: Actor): Field[] {
    checkRunning(this.#run);
    checkMaySteer(this.#run, actor);
    return correctableFields(this.#run);
  }

  offers(actor: Actor) {
    return requestOffers(this.#run, actor);
  }

  offersOn(task: Task, actor: Actor): Promise<TaskOffers> {
    return taskOffers(this.#run, task, actor);
  }

  isAsked(task: Task, actor: Actor): boolean {
    return isAsked(this.#run, task, actor);
  }

  /** `task` is the seat's latest. */
  async mayRemove(seat: Seat, task: Task | undefined, actor: Actor): Promise<boolean> {
    const round = this.#run.ledger.rounds.get(seat.roundId);
    return isPending(seat) && isAllowed(() => checkMayRemoveSeat(this.#run, round, seat, task, actor));
  }

  unchangedByRejection(task: Task): string[] {
    return [...unchangedByRejection(this.#run, task)];
  }

  verdictsAfter(task: Task) {
    return verdictsAfter(this.#run, task);
  }
}
