import type { FlowNode } from "../model/graph.ts";
import { waysInto } from "../model/paths.ts";
import { behaviourOf } from "./behaviour.ts";
import { doubtsAmong } from "./doubts.ts";
import { mergeVerdicts, verdictsOnPath } from "./path-verdicts.ts";
import type { Run } from "./run.ts";
import { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { union } from "./waypoints.ts";

// How a path goes from one token to the next, and what its end means for the scope around it.

/** The next token on the path of `from`, with all that a path keeps. */
export function follow(run: Run, from: Token, to: FlowNode): Token {
  const token = run.addToken(run.tokens.parentOf(from), {
    elementId: to.id,
    verdicts: verdictsOnPath(from),
    late: stillLate(run, from, to),
    kept: from.kept,
    visits: from.visits,
    waypoint: from.waypoint,
    editedBefore: union(from.editedBefore, from.edited),
  });
  for (const name of from.kept ?? []) {
    const value = run.variables.get(from.id, name);
    if (value) new Scope(run, token).setLocal(name, value);
  }
  return token;
}

/** Hands the verdicts of tokens to the scope that they share. A called process keeps its own, and hands on only its doubts. */
export function handVerdictsUp(run: Run, ...tokens: Token[]): void {
  const owner = tokens[0] && run.tokens.parentOf(tokens[0]);
  if (!owner || owner === run.tokens.root) return;
  const handed = tokens.flatMap((token) => [
    token.process ? doubtsAmong(verdictsOnPath(token)) : verdictsOnPath(token),
    token.loop?.verdicts,
  ]);
  owner.innerVerdicts = mergeVerdicts(owner.innerVerdicts, ...handed.filter((verdicts) => verdicts?.length));
}

/** For a token that nothing follows. A loop sees to its instances' verdicts itself. */
export async function pathEnded(run: Run, token: Token): Promise<void> {
  if (token.index === undefined) handVerdictsUp(run, token);
  const owner = run.tokens.parentOf(token);
  await behaviourOf(run, owner).childEnded?.(run, owner, token);
}

/** A token that can come by a flow that has already counted is ahead of the fork, and so part of the next time round. */
export const isBehind = (ways: string[], counted: string[]) =>
  ways.length > 0 && !ways.some((flow) => counted.includes(flow));

/** The complex gateways that have fired without the path of `from`, and that it can still come to from a node. */
export function stillLate(run: Run, from: Token, to: FlowNode): Token["late"] {
  const late = from.late?.filter(({ gateway, flows }) => {
    const ways = waysInto(run.modelOf(from), run.nodeOf(from, gateway)).get(to) ?? [];
    return to.id === gateway || isBehind([...ways], flows);
  });
  return late?.length ? late : undefined;
}
