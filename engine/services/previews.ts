import type { Actor } from "../approvals/actor.ts";
import type { ValueMap } from "../base/value.ts";
import { nameOfStep, previewChange } from "../commands/change-preview.ts";
import { type Correction, correct } from "../commands/correct.ts";
import { type Deciding, decide } from "../commands/decide.ts";
import type { RequestAction } from "../commands/request-actions.ts";
import { actOnRequest } from "../commands/request-actions.ts";
import type { Previewing, StepPreview } from "../commands/route-preview.ts";
import { previewResubmission, previewRoute } from "../commands/route-preview.ts";
import type { TaskAction } from "../commands/task-actions.ts";
import { actOnTask } from "../commands/task-actions.ts";
import type { Standing, Tally } from "../policies/policy.ts";
import type { Task } from "../runtime/records.ts";
import type { Run } from "../runtime/run.ts";
import type { DefinitionRef } from "../store/definitions.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Runner } from "./runner.ts";
import { newRun } from "./runs.ts";

/** What an action would do. One that would be refused is refused here too. */
export interface Consequence {
  /** The round whose seats or votes it changes, as it would then stand. */
  round?: { tally: Tally; standing: Standing };
  /** The names of the steps whose open tasks it would close, apart from the actor's own. */
  closes: string[];
}

function consequenceOf(run: Run, ownTaskId?: string): Consequence {
  const { ledger } = run;
  const nameOf = (task: Task) => (task.kind === "subtask" ? task.name : nameOfStep(run.stepOf(task)));
  const [round] = [...ledger.rounds.changed].filter(({ state }) => state !== "cancelled");
  const closed = [...ledger.tasks.changed].filter(
    ({ id, closedAt, state }) => id !== ownTaskId && closedAt !== null && state !== "removed",
  );
  return {
    round: round && { tally: round.tally, standing: round.standing },
    closes: [...new Set(closed.map(nameOf))],
  };
}

/** Commands that are run to show what they would do, and never written. */
export function previewsOver(dependencies: Dependencies, runner: Pick<Runner, "preview">) {
  return {
    taskAction: (call: TaskAction & { taskId: string; actor: Actor }) =>
      runner.preview({ taskId: call.taskId }, { actor: call.actor, allowsRecused: true }, async (run) => {
        await actOnTask(run, run.ledger.tasks.get(call.taskId), call.actor, call);
        return consequenceOf(run, call.taskId);
      }),

    requestAction: (call: RequestAction & { requestId: string; actor: Actor }) =>
      runner.preview({ requestId: call.requestId }, { actor: call.actor, allowsRecused: true }, async (run) => {
        await actOnRequest(run, call.actor, call);
        return consequenceOf(run);
      }),

    decision: (call: Deciding & { taskId: string }) =>
      runner.preview({ taskId: call.taskId }, { actor: call.actor, allowsRecused: true }, async (run) => {
        await decide(run, run.ledger.tasks.get(call.taskId), call);
        return previewChange(run);
      }),
    correction: (call: Correction & { requestId: string; actor: Actor }) =>
      runner.preview({ requestId: call.requestId }, { actor: call.actor }, (run) => {
        correct(run, call);
        return previewChange(run);
      }),
    /** The steps that this form would go through if the actor submitted it now. */
    async route(ref: DefinitionRef, actor: Actor, form: ValueMap, isUnfinished = false): Promise<StepPreview[]> {
      const run = await newRun(dependencies, ref, { actor });
      run.skipsListeners = true;
      return previewRoute(run, { form, isUnfinished });
    },
    resubmission: (call: Previewing & { taskId: string; actor: Actor }) =>
      runner.preview({ taskId: call.taskId }, { actor: call.actor, allowsRecused: true }, (run) =>
        previewResubmission(run, run.ledger.tasks.get(call.taskId), call.actor, call),
      ),
  };
}
