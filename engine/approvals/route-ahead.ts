import type { FlowNode, SequenceFlow } from "../model/graph.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import { isOpen, isSkipped } from "../runtime/sequence-flows.ts";
import type { Token } from "../runtime/state.ts";
import { firstScouts, ifKnown, onwardFrom, type Scout, scoutAt, scoutsAhead, supposeYes } from "./steps-ahead.ts";

// The route beyond a branch that today's data cannot decide, such as one on a budget that a step has yet to look up.

/** Where a scout goes on to: all of `surely`, and some of `perhaps`. If `surely` is empty, at least one of those. */
interface Ways<To> {
  surely: To[];
  perhaps: To[];
}

export interface NodeAhead {
  node: FlowNode;
  scout: Token;
  /** Whether every way that is still open leads through it. */
  isCertain: boolean;
}

/** The key of where the request stands, which leads to each of its tokens. */
const here = "";

/** `followed` recurses, and keeps a set for each node. */
const mostFollowed = 500;

function flowsInDoubt(scope: Scope, node: FlowNode): Ways<SequenceFlow> {
  if (node.type === "eventBasedGateway") return { surely: [], perhaps: node.outgoing };
  const [open, unknown]: [SequenceFlow[], SequenceFlow[]] = [[], []];
  const isExclusive = node.type === "exclusiveGateway";
  for (const flow of node.outgoing) {
    const holds = ifKnown(() => isOpen(scope, node, flow));
    if (holds !== false) (holds ? open : unknown).push(flow);
    if (holds && isExclusive) break;
  }
  if (!open.length) return { surely: [], perhaps: [...unknown, ...(node.defaultFlow ? [node.defaultFlow] : [])] };
  return isExclusive ? { surely: [], perhaps: [...unknown, ...open] } : { surely: open, perhaps: unknown };
}

/**
 * All that a request may still pass if every approver says yes, in the order of the route. It changes the
 * run's variables, so the run must not be written.
 */
export function nodesAhead(run: Run): NodeAhead[] {
  // A called process may use the same ids as its caller.
  const keyOf = ({ node, token, isDone }: Scout) => `${isDone} ${run.modelOf(token).id} ${node.id}`;
  const ways = new Map<string, Ways<string>>([[here, { surely: firstScouts(run).map(keyOf), perhaps: [] }]]);
  const maybeSkipped = new Set<FlowNode>();
  const note = (from: Scout, { surely, perhaps }: Ways<Scout>) => {
    ways.set(keyOf(from), { surely: surely.map(keyOf), perhaps: perhaps.map(keyOf) });
    return [...surely, ...perhaps];
  };
  const scouts = scoutsAhead(run, (scout, known) => {
    const { node, token, isDone } = scout;
    if (known && node.type !== "eventBasedGateway") return note(scout, { surely: known, perhaps: [] });
    const scope = new Scope(run, token);
    if (!isDone && ifKnown(() => isSkipped(scope, node)) === undefined) {
      maybeSkipped.add(node);
      if (node.type === "userTask") supposeYes(run, token, node);
      const onward = ifKnown(() => onwardFrom(run, scout));
      if (onward) return note(scout, { surely: onward, perhaps: [] });
    }
    const { surely, perhaps } = flowsInDoubt(scope, node);
    const along = ({ target }: SequenceFlow) => scoutAt(run, token, target);
    return note(scout, { surely: surely.map(along), perhaps: perhaps.map(along) });
  });

  const hasChoice = [...ways.values()].some(({ perhaps }) => perhaps.length);
  const byKey = new Map(scouts.map((scout) => [keyOf(scout), scout]));
  const { passed, order } =
    hasChoice && ways.size <= mostFollowed
      ? followed(ways)
      : { passed: beforeAnyChoice(ways), order: [...byKey.keys()] };
  const isInDoubt = (node?: FlowNode): boolean => Boolean(node && (maybeSkipped.has(node) || isInDoubt(node.parent)));
  return order.flatMap((key) => {
    const scout = byKey.get(key);
    return scout ? { node: scout.node, scout: scout.token, isCertain: passed.has(key) && !isInDoubt(scout.node) } : [];
  });
}

function beforeAnyChoice(ways: Map<string, Ways<string>>): Set<string> {
  const passed = new Set([here]);
  for (const key of passed) for (const next of ways.get(key)?.surely ?? []) passed.add(next);
  return passed;
}

/** What is passed whichever way is taken, and an order in which nothing comes before its cause. */
function followed(ways: Map<string, Ways<string>>) {
  const finished: string[] = [];
  /** Undefined for a way that only leads back, and so has no bearing on what comes after the loop. */
  const found = new Map<string, Set<string> | undefined>();
  function passedFrom(key: string): Set<string> | undefined {
    if (found.has(key)) return found.get(key);
    found.set(key, undefined);
    const { surely = [], perhaps = [] } = ways.get(key) ?? {};
    const follow = (keys: string[]) => keys.toReversed().flatMap((each) => passedFrom(each) ?? []);
    const [choices, taken] = [follow(perhaps), follow(surely)];
    finished.push(key);
    if (surely.length + perhaps.length > 0 && !(surely.length ? taken : choices).length) return undefined;
    const onward = surely.length
      ? taken.flatMap((each) => [...each])
      : [...(choices[0] ?? [])].filter((each) => choices.every((other) => other.has(each)));
    found.set(key, new Set([key, ...onward]));
    return found.get(key);
  }
  // Where every way leads back, only what comes before the first choice is sure.
  const passed = new Set([...(passedFrom(here) ?? []), ...beforeAnyChoice(ways)]);
  return { passed, order: finished.toReversed() };
}
