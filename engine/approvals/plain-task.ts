import type { PlainTask } from "../model/graph.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { peopleFrom } from "./nominees.ts";
import { successorAt } from "./successors.ts";

/** Waits for nobody. One with `copy` lets those people read the request from here on. */
export const plainTask: Behaviour<PlainTask> = { enter: enterTask };

async function enterTask(run: Run, token: Token, task: PlainTask): Promise<void> {
  const found = task.copy ? await peopleFrom(new Scope(run, token), task, task.copy) : [];
  const place = { ...run.placeOf(token), step: task.id };
  const people = [...new Set(found.flatMap((person) => (person === null ? [] : successorAt(run, place, person))))];
  if (people.length) {
    run.ledger.admit("person", ...people);
    run.ledger.admit("copied", ...people);
    run.record({ type: "request-copied", people, element: task.id }, token);
  }
  planLeave(run, token);
}
