import { type Actor, reachesTenant } from "../approvals/actor.ts";
import { checkNotRemoved } from "../approvals/removals.ts";
import { checkMayArrange, checkMayAskForHelp } from "../approvals/rights.ts";
import { scopeOf } from "../approvals/task-states.ts";
import { notFound } from "../base/not-found.ts";
import { Refusal } from "../base/refusal.ts";
import { type Correction, correct } from "../commands/correct.ts";
import { type Deciding, decide } from "../commands/decide.ts";
import { addSubtask, delegate, resolve, type Subtask } from "../commands/delegate.ts";
import { editTask, failTask, type TaskEdit } from "../commands/edit-task.ts";
import { type Assigning, assign } from "../commands/holding.ts";
import { addComment } from "../commands/request-actions.ts";
import { type Starting, start } from "../commands/start.ts";
import { setSuspended } from "../commands/stop.ts";
import type { Thrown } from "../runtime/faults.ts";
import { checkMayReplace, repeatsVerdict } from "../runtime/overruling.ts";
import { supersedeVerdicts } from "../runtime/path-verdicts.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import { checkRunning } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { settle } from "../runtime/settle.ts";
import { type Submitted, submit } from "../runtime/submit.ts";
import type { DefinitionRef } from "../store/definitions.ts";
import { requireNewTask } from "../store/requests.ts";
import { isUnmet } from "../store/table.ts";
import type { Reader } from "./reader.ts";
import type { Runner } from "./runner.ts";

/** A request, or a token or task in it. `scopeId` is a token's id or a process instance's. */
export type VariablePlace = { requestId: string; scopeId?: string; taskId?: string; local?: boolean; actor?: Actor };

type TaskCall = { taskId: string; actor: Actor };

/** The commands as an integration makes them: with typed values, and on any task. They are no part of the library. */
export function integrationOver(runner: Runner, reader: Reader) {
  const onTask = <Result>(
    call: TaskCall,
    command: (run: Run, task: Task, actor: Actor) => Promise<Result>,
    { isDecision = false } = {},
  ) =>
    runner.change({ taskId: call.taskId }, { actor: call.actor, isCamundaCall: true, isDecision }, (run) => {
      const task = run.ledger.tasks.get(call.taskId);
      checkNotRemoved(run, task, call.actor.id);
      return command(run, task, call.actor);
    });

  return {
    start: (ref: DefinitionRef, call: Omit<Starting, "at"> & { actor?: Actor }) =>
      runner.create(ref, { actor: call.actor }, async (run) => {
        await start(run, call);
        return { instance: run.instance, variables: new Scope(run).all() };
      }),

    /** Returns the variables that the task's process instance then has. */
    complete: (call: TaskCall & Pick<Deciding, "typed" | "comment">) =>
      onTask(
        call,
        async (run, task, actor) => {
          const before = task.state === "open" ? scopeOf(run, task).all() : [];
          await decide(run, task, { action: "complete", actor, typed: call.typed, comment: call.comment });
          await settle(run);
          const process = run.tokens.find(task.instanceId);
          return new Map([...before, ...(process ? new Scope(run, process).all() : [])]);
        },
        { isDecision: true },
      ),
    assign: (call: TaskCall & Assigning) => onTask(call, (run, task, actor) => assign(run, task, actor, call)),
    editTask: (call: TaskCall & TaskEdit) => onTask(call, (run, task, actor) => editTask(run, task, actor, call)),
    failTask: (call: TaskCall & Thrown) => onTask(call, (run, task, actor) => failTask(run, task, actor, call)),

    delegate: (call: TaskCall & { to: string }) =>
      onTask(call, async (run, task, actor) => {
        if (task.assignee === actor.id && !actor.mayOverride) await checkMayAskForHelp(run, task, actor, "delegate");
        else checkMayArrange(task, actor);
        await delegate(run, task, call.to);
      }),
    resolve: (call: TaskCall & { values: Submitted }) =>
      onTask(call, async (run, task) => {
        await resolve(run, task);
        submit(scopeOf(run, task), call.values);
      }),
    /** Returns the number of the comment's event. */
    comment: (call: TaskCall & { comment: string }) =>
      runner.change({ taskId: call.taskId }, { actor: call.actor, allowsRecused: true }, async (run) => {
        addComment(run, call);
        return { requestId: run.instance.id, sequence: run.instance.state.sequence };
      }),
    /** `taskId` is the parent's. */
    addSubtask: ({ taskId, actor, ...subtask }: TaskCall & Subtask) =>
      runner
        .change(
          { taskId },
          { actor, guards: (connection) => (subtask.id ? requireNewTask(connection, subtask.id) : []) },
          async (run) => {
            if (subtask.id === taskId) throw taken(taskId);
            addSubtask(run, run.ledger.tasks.get(taskId), subtask);
          },
        )
        .catch((error) => Promise.reject(isUnmet(error, "new-task") ? taken(subtask.id) : error)),

    async variables(place: VariablePlace) {
      const { run } = await reader.whole(place.requestId);
      if (!reachesTenant(place.actor, run.instance.tenant)) throw notFound({ requestId: place.requestId });

      return scopeAt(run, place).all({ local: place.local });
    },

    /** It works on a suspended request too, which is how one is put right. */
    setVariables: (place: VariablePlace, values: Submitted) =>
      runner.change(
        place.taskId ? { taskId: place.taskId } : { requestId: place.requestId },
        { actor: place.actor },
        async (run) => {
          const scope = scopeAt(run, place);
          // A correction from outside holds on every path.
          for (const token of run.tokens.within(scope.token)) {
            for (const [name, value] of values) {
              if (repeatsVerdict(token, name, value)) continue;
              checkMayReplace(run, token, name);
              supersedeVerdicts(token, name);
            }
          }
          submit(scope, values, { local: place.local, corrects: true });
        },
      ),

    /** Unlike the library's `suspend` and `resume`, it refuses to change nothing, which would record no reason. */
    switchSuspension: (call: { requestId: string; actor: Actor; suspended: boolean; comment: string }) =>
      runner.change({ requestId: call.requestId }, { actor: call.actor }, async (run) => {
        checkRunning(run);
        if (run.instance.suspended === call.suspended)
          throw new Refusal("unchanged", call.suspended ? "It is suspended already." : "It is not suspended.");
        await setSuspended(run, call.suspended, call.comment);
      }),

    correct: ({ requestId, actor, ...correction }: Correction & { requestId: string; actor: Actor }) =>
      runner.change({ requestId }, { actor }, async (run) => correct(run, correction)),
  };
}

const taken = (id = "") => new Refusal("already-exists", `There already is a task "${id}".`, { id });

function scopeAt(run: Run, { scopeId = run.instance.id, taskId }: VariablePlace): Scope {
  checkRunning(run);
  if (taskId) {
    const [task] = run.ledger.tasks.where(({ id, state }) => id === taskId && state === "open");
    if (!task) throw notFound({ taskId });
    return scopeOf(run, task);
  }
  const token = run.tokens.find(scopeId);
  if (!token) throw new Refusal("not-found", "There is no such execution.");
  return new Scope(run, token);
}
