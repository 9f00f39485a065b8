import { outdateRounds } from "../approvals/outdated.ts";
import { askAgain, goBack, reroutesDue } from "../approvals/reroute.ts";
import { stepsAhead } from "../approvals/steps-ahead.ts";
import { isRefusal } from "../base/refusal.ts";
import { withoutValues } from "../model/derived.ts";
import { listenersAt } from "../model/expressions-of.ts";
import type { UserTask } from "../model/graph.ts";
import { applyOutputs } from "../runtime/parameters.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";

/** What a change to the forms' values would do to a request. Steps are given by name. */
export interface ChangePreview {
  /** Set if the request would go back. */
  reroute?: {
    /** The steps that would be asked from then on, as far as today's data says. */
    ahead: string[];
    /** Set where it would go back only if it is not given up first, or once it is resumed. */
    isLater: boolean;
  };
  /** The open steps whose votes would start again. */
  restarts: string[];
}

/** Whoever asks may not see the values in a step's name. */
export const nameOfStep = ({ title, name, id }: UserTask) => (title ? withoutValues(title) : (name ?? id));

/** A preview runs no listeners, but the expressions of a step that is over may copy what was entered there. */
function foreseeCopies(scope: Scope): void {
  const node = scope.run.nodeOf(scope.token);
  const listeners = listenersAt(node).filter(({ event }) => event === "complete" || event === "end");
  const copies = listeners.flatMap((each) =>
    each.kind === "expression" ? () => scope.evaluate(each.expression, node) : [],
  );
  for (const copy of [...copies, () => applyOutputs(scope, node)]) {
    try {
      copy();
    } catch (error) {
      // It may need a task, or what a plugin would have set.
      if (!isRefusal(error)) throw error;
    }
  }
}

/** For a run that has just made the change, and that must not be written. It throws if the change would be refused. */
export async function previewChange(run: Run): Promise<ChangePreview> {
  for (const token of run.agenda.tokens()) if (token.edited) foreseeCopies(new Scope(run, token));
  await askAgain(run);
  const due =
    run.instance.status === "running" && run.instance.state.returned?.to !== "requester" ? reroutesDue(run) : [];
  if (!due.length) {
    await outdateRounds(run);
    const outdated = [...run.ledger.rounds.changed].filter(({ state }) => state === "outdated");
    return { restarts: outdated.map((round) => nameOfStep(run.stepOf(round))) };
  }
  for (const reroute of due) await goBack(run, reroute);
  const done = due.flatMap(({ waypoint, node }) => (waypoint.isExit ? node : []));
  const ahead = stepsAhead(run).flatMap(({ step }) => (done.includes(step) ? [] : nameOfStep(step)));
  const isLater = run.instance.suspended || due.every(({ rejected }) => rejected.length);
  return { reroute: { ahead, isLater }, restarts: [] };
}
