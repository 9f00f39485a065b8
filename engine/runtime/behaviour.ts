import type { Clock } from "../base/clock.ts";
import type { FlowNode, SequenceFlow } from "../model/graph.ts";
import type { Closure } from "./records.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./state.ts";

type Done = void | Promise<void>;

/**
 * What one kind of element does. The kernel does all that elements share: listeners, mappings, boundary events, `async`,
 * history and the tree of tokens. A behaviour never waits for the next move. It plans it, and the agenda makes it.
 */
export interface Behaviour<Node = FlowNode> {
  /** After its start listeners. It plans to leave, or leaves the token waiting. By default it leaves at once. */
  enter?(run: Run, token: Token, node: Node): Done;
  /** Its work is done. By default it is `takeFlows`. */
  leave?(run: Run, token: Token, node: Node): Done;
  /** It is broken off, and the tokens under it are gone already. It closes the rows that it has opened. */
  cancel?(run: Run, token: Token, closure: Closure): Done;
  /** A path directly under it has ended. */
  childEnded?(run: Run, token: Token, child: Token): Done;
  /** The flows that it leaves by. By default those whose conditions hold. */
  flowsOut?(scope: Scope, node: Node): SequenceFlow[];
  /** In place of `enter`, where its skip condition holds. The token then leaves. */
  skip?(run: Run, token: Token, node: Node): Done;
  /** An error or an escalation is on its way out of it, from `thrower`. */
  thrownOut?(run: Run, token: Token, thrower: Token): void;
  /** It stands for all instances of an activity, each of which is entered or skipped by itself. */
  isLoop?: true;
  /** It sees to its node's timeout itself. */
  keepsOwnTime?: true;
}

/** The kernel is handed these, and knows no element. */
export interface Behaviours {
  of(run: Run, token: Token): Behaviour;
  /** Before the next move, once submitted values have changed. It empties `run.revised`. */
  dataRevised(run: Run): Promise<void>;
  /** Before the next move, once people have changed the forms' values, or while a reading of them is outdated. */
  followData(run: Run): Promise<void>;
  /** Ahead of a node, while a rejection or an outdated reading is in question. Returns whether the token is gone. */
  turnsAway(run: Run, token: Token, node: FlowNode): Promise<boolean>;
  /** When no move is left. Returns whether a join went on. */
  releaseJoins(run: Run): Promise<boolean>;
  /** Once nothing moves any more. */
  cameToRest(run: Run): Promise<void>;
}

export const behaviourOf = (run: Run, token: Token) => run.ports.behaviours.of(run, token);

/** A run's right to call other systems, as far as tokens' moves bear on it. `logic/` implements it. */
export interface OutsideCalls {
  readonly clock: Clock;
  readonly hasOpenTransaction: boolean;
  /** Whether a job makes this token's calls, and so runs twice. */
  isInJob(run: Run, token: Token): boolean;
  /** For a scope whose work is done. Returns whether it goes on, which it does not if its commit failed. */
  commitAt(run: Run, token: Token): Promise<boolean>;
  /** For a scope whose work is broken off. */
  rollBackAt(run: Run, token: Token): Promise<void>;
  /** The same, for a token that is removed too. */
  cancelled(run: Run, token: Token): Promise<void>;
}
