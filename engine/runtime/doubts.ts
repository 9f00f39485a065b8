import { remembered } from "../base/remembered.ts";
import { callsPlugin } from "../expressions/variable-reads.ts";
import { callsOutside } from "../model/component.ts";
import { isOnlyOpenWay, picksAnEnd } from "../model/endings.ts";
import { expressionsOf } from "../model/expressions-of.ts";
import {
  componentOf,
  type FlowNode,
  isApproval,
  type ProcessModel,
  type SequenceFlow,
  triggerOf,
} from "../model/graph.ts";
import { isVerdictName, type Names, namesInConditions, namesReadAt, runsUnseen } from "../model/steering.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import type { PathVerdict, StepRound, Token } from "./state.ts";
import { roundBegunBy } from "./step-verdicts.ts";
import { union, type Waypoint } from "./waypoints.ts";

// What keeps a request from ending as approved, until a later approval on the same path settles it: a step that did not
// accept, and a choice of route by something whose meaning the model does not give. A path carries its doubts among its
// verdicts, under a name that no variable has.

const doubtName = "";

export const doubtsAmong = (verdicts: PathVerdict[] | undefined) => verdicts?.filter(({ name }) => name === doubtName);

const idOf = ({ step, round }: Pick<PathVerdict, "step" | "round">) => `${step} ${round}`;

function carry(token: Token, step: string, round: number): void {
  const doubt: PathVerdict = { step, round, verdict: null, name: doubtName, value: { type: "Null", text: "" } };
  const others = token.verdicts?.filter((each) => each.name !== doubtName || idOf(each) !== idOf(doubt));
  token.verdicts = [...(others ?? []), doubt];
}

/** For a token that leaves its step, or is taken from it. */
export function carryOpenVerdict(run: Run, token: Token): void {
  const round = roundBegunBy(run, token);
  if (round && round.verdict !== "accepted") carry(token, round.step, round.round);
}

/** The rounds on a token's path that have not accepted, and that nothing has settled. */
export function roundsInDoubt(run: Run, token: Token): StepRound[] {
  const line = run.tokens.lineOf(token);
  const carried = new Set(line.flatMap(({ verdicts = [] }) => verdicts.map(idOf)));
  return run.instance.state.steps.filter(
    (round) =>
      round.verdict !== "accepted" &&
      !round.settled &&
      !round.undone &&
      (carried.has(idOf(round)) || line.some(({ id }) => id === round.token)),
  );
}

/** An approval has accepted, as an appeal does. */
export function settleDoubts(run: Run, token: Token): void {
  settleAmong(run, token, carriedBy(run, token));
}

const carriedBy = (run: Run, token: Token) => run.tokens.lineOf(token).flatMap(({ verdicts = [] }) => verdicts);

const choicesCarriedBy = (run: Run, token: Token) => carriedBy(run, token).filter(({ round }) => round < 0);

/** An end event that declares an approval says what the choices on the way to it mean. */
export const settleChoices = (run: Run, token: Token) => settleAmong(run, token, choicesCarriedBy(run, token));

export function followsUnreadChoice(run: Run, token: Token, isWanted = (_element: string) => true): boolean {
  const ids = choicesCarriedBy(run, token).flatMap((choice) => (isWanted(choice.step) ? idOf(choice) : []));
  return ids.length > 0 && run.waypoints.all().some(({ doubts }) => doubts?.some((id) => ids.includes(id)));
}

/** Whether an event from outside has broken off the request's work, and leads this token to an end of its own. */
export const followsInterruption = (run: Run, token: Token) =>
  followsUnreadChoice(run, token, (element) => {
    const node = run.modelOf(token).nodes.get(element);
    const isEvent = node?.type === "boundaryEvent" || node?.type === "startEvent";
    return isEvent && ["message", "signal"].includes(triggerOf(node)?.kind ?? "");
  });

export function settleAmong(run: Run, token: Token, verdicts: PathVerdict[]): void {
  const ids = new Set(verdicts.map(idOf));
  if (!ids.size) return;
  const settled: string[] = [];
  for (const round of run.instance.state.steps) {
    // A step that is still open beside this path has its say yet.
    const isOver = round.verdict === "rejected" || (!round.verdict && !run.tokens.find(round.token ?? ""));
    if (!isOver || round.settled || !ids.has(idOf(round))) continue;
    round.settled = true;
    settled.push(idOf(round));
  }
  for (const waypoint of run.waypoints.all()) {
    settled.push(...(waypoint.doubts?.filter((id) => ids.has(id)) ?? []));
    waypoint.doubts &&= waypoint.doubts.filter((id) => !ids.has(id));
  }
  const waypoint = run.waypoints.lastOf(token);
  if (waypoint) waypoint.settled = union(waypoint.settled, settled);
}

/** What was settled at the `undone` points stands again. `path` is the first of them, and all before it. */
export function reopenDoubts(run: Run, undone: Waypoint[], path: Waypoint[]): void {
  const ids = new Set(undone.flatMap(({ settled = [] }) => settled));
  const [, before] = path;
  if (!ids.size || !before) return;
  for (const round of run.instance.state.steps) if (ids.has(idOf(round))) round.settled = undefined;
  const choices = path.flatMap(({ verdicts = [] }) => verdicts).filter(({ round }) => round < 0);
  before.doubts = union(
    before.doubts,
    choices.map(idOf).filter((id) => ids.has(id)),
  );
}

/** The first element at which something that cannot be read chose the route, if nothing has settled that. */
export function unreadChoiceIn(run: Run): string | undefined {
  const [id] = run.waypoints.all().flatMap(({ doubts = [] }) => doubts);
  return id?.slice(0, id.lastIndexOf(" "));
}

const canBeApproved = remembered((model: ProcessModel) =>
  [...model.nodes.values()].some(
    (node) => node.type === "callActivity" || (node.type === "userTask" && isApproval(node)),
  ),
);

/** `token` goes on from a choice that was made at `node`. */
export function doubtChoice(run: Run, token: Token, node: FlowNode): void {
  const waypoint = canBeApproved(run.model) ? run.waypoints.lastOf(token) : undefined;
  if (!waypoint) return;
  // A loop makes the same choice again and again.
  const round = doubtsAmong(token.verdicts)?.find(({ step, round }) => step === node.id && round < 0)?.round;
  // Negative, so that it is no round of a step that has conditions of its own.
  const doubt = { step: node.id, round: round ?? -run.instance.state.sequence };
  carry(token, doubt.step, doubt.round);
  waypoint.doubts = union(waypoint.doubts, [idOf(doubt)]);
}

/** `token` goes on from an event that has broken off other work. What a timer means is plain. */
export function doubtInterruption(run: Run, token: Token, event: FlowNode): void {
  if (triggerOf(event)?.kind !== "timer" && picksAnEnd(run.modelOf(token), event)) doubtChoice(run, token, event);
}

/** Whether these flows were chosen by something that cannot be read as a verdict or as the request's data. */
export function isUnreadChoice({ run, token }: Scope, node: FlowNode, flows: SequenceFlow[]): boolean {
  if (node.outgoing.length < 2 || node.type === "parallelGateway") return false;
  // An exclusive gateway tries no condition behind the first that holds.
  const [taken] = node.type === "exclusiveGateway" && flows[0] !== node.defaultFlow ? flows : [];
  const tried = taken ? node.outgoing.slice(0, node.outgoing.indexOf(taken) + 1) : node.outgoing;
  const isUnread =
    (node.type === "eventBasedGateway" && picksAnEnd(run.modelOf(token), node)) ||
    tried.some(({ condition }) => condition && callsPlugin(condition.syntax)) ||
    readsUnread(run, namesInConditions(tried));
  return isUnread && !isOnlyOpenWay(run.modelOf(token), flows);
}

function readsUnread(run: Run, names: Names): boolean {
  const { unread } = run.instance.state;
  if (!unread?.length) return false;
  return names?.some((name) => unread.includes(name)) ?? true;
}

/** Kept beside the stored list, because one call can send thousands of names. */
const setOf = remembered((names: string[]) => new Set(names));

export const isMarkedUnread = ({ instance: { state } }: Run, name: string) =>
  state.unread !== undefined && setOf(state.unread).has(name);

export function markUnread(run: Run, name: string, isUnread: boolean): void {
  if (isMarkedUnread(run, name) === isUnread) return;
  const { state } = run.instance;
  state.unread ??= [];
  setOf(state.unread)[isUnread ? "add" : "delete"](name);
  if (isUnread) state.unread.push(name);
  else state.unread.splice(state.unread.indexOf(name), 1);
}

/** The nodes that run code which is not in the model, or ask another system. */
const opaqueNodes = remembered((model: ProcessModel) => {
  const calling = expressionsOf(model).flatMap(({ expression, node }) =>
    callsPlugin(expression.syntax) ? [node] : [],
  );
  const isOpaque = (node: FlowNode) => runsUnseen(node) || callsOutside(componentOf(node));
  const hasOwn = model.executionListeners.some(({ kind }) => kind === "plugin");
  return new Set([...calling, ...[...model.nodes.values()].filter(isOpaque), ...(hasOwn ? [undefined] : [])]);
});

/** What the model sets from something that cannot be read cannot be read either. */
export function noteOrigin({ run, token }: Scope, name: string): void {
  if (!run.waypoints.first || !canBeApproved(run.model)) return;
  if (isVerdictName(run.modelOf(token), name)) return;
  const isUnreadAt = (at: Token) => {
    const node = at.process ? undefined : run.nodeOf(at);
    return opaqueNodes(run.modelOf(at)).has(node) || readsUnread(run, namesReadAt(run.modelOf(at), node));
  };
  // A called process gets its first values from its call.
  if (isUnreadAt(token) || (token.process && isUnreadAt(run.tokens.parentOf(token)))) markUnread(run, name, true);
}
