import { type SubProcess, startsOf } from "../model/graph.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { begin, setData, whenEmpty } from "../runtime/containers.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";
import { dropWaits } from "../runtime/waits.ts";

export const subProcess: Behaviour<SubProcess> = { enter: enterSubProcess, childEnded: whenEmpty(planLeave) };

function enterSubProcess(run: Run, token: Token, node: SubProcess): void {
  const starts = startsOf(node);
  const start = starts.find(({ id }) => id === token.via) ?? starts[0];
  if (!start) throw new Error(`The subprocess "${node.id}" has no start event.`);
  setData(new Scope(run, token), node);
  begin(run, token, node, start);
}

/** The request's own process. The request ends once its run has settled. */
export const rootProcess: Behaviour = { childEnded: whenEmpty((run, root) => dropWaits(run, root)) };
