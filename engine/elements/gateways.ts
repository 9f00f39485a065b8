import type { FlowNode } from "../model/graph.ts";
import { waysInto } from "../model/paths.ts";
import type { Behaviour } from "../runtime/behaviour.ts";
import { planLeave } from "../runtime/lifecycle.ts";
import { mergeVerdicts } from "../runtime/path-verdicts.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { isOpen, orDefaultFlow } from "../runtime/sequence-flows.ts";
import type { Token } from "../runtime/state.ts";
import { joinVisits } from "../runtime/visits.ts";
import { isLeaving } from "../runtime/waits.ts";
import { activate, giveUp } from "./complex-gateway.ts";

export const exclusiveGateway: Behaviour = {
  // The first open flow in the file's order wins, and no later condition is evaluated.
  flowsOut(scope, gateway) {
    const first = gateway.outgoing.find((flow) => isOpen(scope, gateway, flow));
    return orDefaultFlow(gateway, first ? [first] : []);
  },
};

export const parallelGateway: Behaviour = { enter: enterParallelGateway, flowsOut: (_, { outgoing }) => outgoing };

export const inclusiveGateway: Behaviour = { enter: enterInclusiveGateway };

/** The tokens that wait at one gateway, in one instance of its scope. */
export interface Join {
  gateway: FlowNode;
  arrived: Token[];
  /** The scope's other tokens. */
  others: Token[];
}

export function joinAt(run: Run, token: Token): Join {
  const siblings = run.tokens.childrenOf(run.tokens.parentOf(token));
  const isHere = (each: Token) => each.arrived && each.elementId === token.elementId;
  return {
    gateway: run.nodeOf(token),
    arrived: siblings.filter(isHere),
    others: siblings.filter((each) => !isHere(each)),
  };
}

/** The last to arrive goes on for all. */
export function merge(run: Run, { gateway, arrived }: Join): void {
  const token = arrived.at(-1);
  if (!token) return;
  joinVisits(run, arrived);
  const late = arrived.flatMap((each) => each.late ?? []);
  Object.assign(token, { arrived: undefined, late: late.length ? late : undefined });
  token.verdicts = mergeVerdicts(...arrived.map(({ verdicts }) => verdicts));
  new Scope(run, token).storeVerdicts();
  for (const other of arrived.slice(0, -1)) {
    run.record({ type: "element-left", element: gateway.id, token: other.id }, other);
    run.removeToken(other);
  }
  planLeave(run, token);
}

/** Joins as both peers do: by counting tokens against the incoming flows, whichever flow each came by. */
function enterParallelGateway(run: Run, token: Token, gateway: FlowNode): void {
  const join = arrive(run, token, gateway);
  if (join && join.arrived.length >= gateway.incoming.length) merge(run, join);
}

function enterInclusiveGateway(run: Run, token: Token, gateway: FlowNode): void {
  const join = arrive(run, token, gateway);
  const isFull = gateway.incoming.every(({ id }) => join?.arrived.some(({ via }) => via === id));
  if (join && isFull && run.modelOf(token).dialect.inclusiveJoinFiresWhenFull) merge(run, join);
}

function arrive(run: Run, token: Token, gateway: FlowNode): Join | undefined {
  if (gateway.incoming.length < 2) return void planLeave(run, token);
  token.arrived = true;
  return joinAt(run, token);
}

/** The flows by which a token can still come to the gateway. */
export function waysOf(run: Run, token: Token, gateway: FlowNode): string[] {
  if (token.undoing) return [];
  if (token.elementId === gateway.id) return token.entered || isLeaving(token) ? [] : [token.via ?? ""];
  return [...(waysInto(run.modelOf(token), gateway).get(run.nodeOf(token)) ?? [])];
}

/** Looks at the inclusive and complex joins while every token rests, and returns whether that moved any. */
export async function releaseJoins(run: Run): Promise<boolean> {
  const scopes = new Map<string | null, Map<string, Token>>();
  for (const token of run.tokens.all()) {
    if (!token.arrived || run.nodeOf(token).type === "parallelGateway") continue;
    scopes.set(token.parentId, (scopes.get(token.parentId) ?? new Map()).set(token.elementId, token));
  }
  let hasMoved = false;
  for (const gateways of scopes.values()) {
    const joins = [...gateways.values()].map((token) => joinAt(run, token));
    // One in each scope, because its token may be the one that another waits for.
    hasMoved = (await releaseOne(run, joins)) || hasMoved;
  }
  return hasMoved;
}

async function releaseOne(run: Run, joins: Join[]): Promise<boolean> {
  if (joins.some((join) => activate(run, join))) return true;
  const inclusive = joins.filter(({ gateway }) => gateway.type === "inclusiveGateway");
  const isFree = ({ gateway, others }: Join) => others.every((token) => !waysOf(run, token, gateway).length);
  // In a loop two joins can each reach the other. BPMN settles it: a token that would come by a flow that is already
  // filled belongs to the next time round.
  const isFreeThisTime = ({ gateway, arrived, others }: Join) =>
    others.every((token) => {
      const ways = waysOf(run, token, gateway);
      return !ways.length || (token.arrived && arrived.some(({ via = "" }) => ways.includes(via)));
    });
  const ready = inclusive.find(isFree) ?? inclusive.find(isFreeThisTime);
  if (ready) merge(run, ready);
  const hopeless = ready
    ? undefined
    : joins.find(({ gateway, others }) => gateway.type === "complexGateway" && others.every(({ arrived }) => arrived));
  if (hopeless) await giveUp(run, hopeless);
  return Boolean(ready ?? hopeless);
}
