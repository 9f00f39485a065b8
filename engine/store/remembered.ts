import { isPending, type RowSource } from "../runtime/ledger.ts";
import type { Changes, Instance, Round, Seat, Task, Variable } from "../runtime/records.ts";
import type { Loaded, Target } from "./requests.ts";
import { readState } from "./state-document.ts";
import * as tables from "./tables.ts";

/** All rows of a running request that a command reads, as this node last wrote them. It is never changed in place. */
export interface Memory {
  /** That of its `instance` row. Every command writes that row, so while this stands, all the rest does. */
  version: string;
  instance: Omit<Instance, "state">;
  state: string;
  variables: Variable[];
  tasks: Task[];
  rounds: Round[];
  seats: Seat[];
  /** The versions that it has called. */
  called: string[];
  /** Roughly, in bytes. */
  size: number;
}

/** What a commit has stored. `before` is the version that it began from, which a start does not have. */
export interface Written {
  changes: Changes;
  state: string;
  before?: string;
  version: string;
}

const rowSize = 500;
/** Past this, copying a request for each command would cost more than reading the one seat that it needs. */
const mostForOne = 64 * 2 ** 10;
const mostForAll = 8 * 2 ** 20;

/**
 * The running requests that this node has started and has made every command on, so that it need not read what it has
 * just written. Nothing here is trusted: whoever uses a memory has the database check its `version`.
 */
export class Remembered {
  /** The one written longest ago comes first. */
  readonly #byRequest = new Map<string, Memory>();
  readonly #requestByTask = new Map<string, string>();
  #size = 0;

  find(target: Target): Memory | undefined {
    if ("externalTaskId" in target) return undefined;
    return this.#byRequest.get("taskId" in target ? (this.#requestByTask.get(target.taskId) ?? "") : target.requestId);
  }

  note(written: Written): void {
    const { id, status } = written.changes.instance;
    const earlier = this.#byRequest.get(id);
    this.forget(id);
    if (status !== "running" || earlier?.version !== written.before) return;
    const memory = memoryAfter(earlier, written);
    if (memory.size > mostForOne) return;
    this.#byRequest.set(id, memory);
    for (const task of memory.tasks) this.#requestByTask.set(task.id, id);
    this.#size += memory.size;
    while (this.#size > mostForAll) this.forget(String(this.#byRequest.keys().next().value));
  }

  forget(requestId: string): void {
    const memory = this.#byRequest.get(requestId);
    if (!memory) return;
    this.#byRequest.delete(requestId);
    for (const task of memory.tasks) this.#requestByTask.delete(task.id);
    this.#size -= memory.size;
  }
}

function memoryAfter(earlier: Memory | undefined, { changes, state, version }: Written): Memory {
  const { state: _, ...instance } = changes.instance;
  const variables = tables.variables
    .merge(earlier?.variables, changes.variables, ({ scopeId, name }) => `${scopeId} ${name}`)
    .filter(({ live }) => live);
  const tasks = tables.tasks.merge(earlier?.tasks, changes.tasks, idOf).sort((a, b) => a.sequence - b.sequence);
  const rounds = tables.rounds.merge(earlier?.rounds, changes.rounds, idOf);
  const seats = tables.seats.merge(earlier?.seats, changes.seats, idOf);
  const called = [
    ...new Set([...(earlier?.called ?? []), ...changes.calledInstances.map((each) => each.definitionId)]),
  ];

  let size = state.length + rowSize * (variables.length + tasks.length + rounds.length + seats.length);
  for (const { text } of variables) size += text.length;
  for (const { element } of seats) if (element && element !== true) size += element.text.length;
  for (const { comment, description, candidateUsers, candidateGroups } of tasks)
    size += (comment?.length ?? 0) + (description?.length ?? 0) + 40 * (candidateUsers.length + candidateGroups.length);
  return { version, instance, state, variables, tasks, rounds, seats, called, size };
}

const idOf = ({ id }: { id: string }) => id;
export const copiesOf = <Row extends object>(rows: Row[]) => rows.map((row) => ({ ...row }));

/** What `lockAndLoad` would read. It knows nothing of the process's settings, and so allows no override. */
export function loadedFrom(memory: Memory, target: Target): Loaded {
  const tasks = "taskId" in target ? memory.tasks.filter(({ id }) => id === target.taskId) : [];
  return {
    version: memory.version,
    instance: { ...memory.instance, state: readState(JSON.parse(memory.state)) },
    allowOverride: false,
    trustsCallers: false,
    variables: memory.variables,
    tasks: copiesOf(tasks),
    rounds: copiesOf(memory.rounds.filter(({ id }) => id === tasks[0]?.roundId)),
    seats: copiesOf(memory.seats.filter(({ id }) => id === tasks[0]?.seatId)),
    externalTasks: [],
  };
}

export function rowsFrom({ tasks, rounds, seats, variables }: Memory): RowSource {
  return {
    openTasks: async () => copiesOf(tasks.filter(isPending)),
    tasksAt: async (tokenId) => copiesOf(tasks.filter((task) => task.tokenId === tokenId)),
    tasksInLoop: async () => copiesOf(tasks),
    instanceVariables: async () => variables,
    round: async (id) => copiesOf(rounds.filter((round) => round.id === id)),
    // The ledger picks from them.
    seats: async (roundId) => copiesOf(seats.filter((seat) => seat.roundId === roundId)),
  };
}
