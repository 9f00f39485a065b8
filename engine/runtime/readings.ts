import { sha256 } from "../base/hashes.ts";
import type { StoredValue } from "../base/stored-value.ts";
import type { Expression } from "../expressions/expression.ts";
import { variablesRead } from "../expressions/variable-reads.ts";
import { onlyComputes } from "../model/component.ts";
import { componentOf, type Element, type FlowNode, type SequenceFlow } from "../model/graph.ts";
import { writesToOthers } from "../model/outside-writes.ts";
import { variablesReadByScript } from "../model/scripts.ts";
import { formNames, type Names, namesInComponent, namesInConditions, steeringExpressions } from "../model/steering.ts";
import { beginFormula } from "./origins.ts";
import { passExit, waypointAt } from "./route.ts";
import type { Run } from "./run.ts";
import type { Scope } from "./scope.ts";
import type { Token } from "./state.ts";
import { addReading, type Reading, union } from "./waypoints.ts";

// Notes what has read the forms' values, and what the model has set, so that both can be gone over again when a person
// changes one of them.

/** A variable in the scope that holds it. */
export const keyOf = (run: Run, scopeId: string, name: string) =>
  `${scopeId === run.instance.id ? "" : scopeId} ${name}`;

export function placeOfKey(run: Run, key: string): { scopeId: string; name: string } {
  const gap = key.indexOf(" ");
  return { scopeId: key.slice(0, gap) || run.instance.id, name: key.slice(gap + 1) };
}

const longestSeen = 2000;

/** What may read any variable keeps them all, up to this many. Past that, any change counts. */
const mostSeen = 100;

type Found = Pick<Reading, "keys" | "definitionId" | "instanceId"> & Partial<Pick<Reading, "kind" | "seen" | "long">>;

/** Undefined if it reads nothing that a person can change. */
function find(scope: Scope, read: Names, kind: Reading["kind"]): Found | undefined {
  const { run, token } = scope;
  if (!run.waypoints.first || read?.length === 0 || !run.tokens.isLive(token)) return undefined;
  const fields = formNames(run.modelOf(token));
  const keys = (read?.filter((name) => fields.has(name)) ?? [...fields]).map((name) => scope.keyOf(name));
  if (!keys.length) return undefined;
  const found: Found = { keys, ...(token.instanceId && scope.instance) };
  const names = kind === "value" ? undefined : (read?.filter((name) => scope.stored(name)) ?? scope.names());
  if (!names || names.length > mostSeen) return { ...found, kind: "value" };
  found.seen = [];
  for (const name of names) see(found, name, scope.stored(name));
  return found;
}

/** Makes this the value that a reading is asked again with. */
export function see(reading: Pick<Reading, "seen" | "long">, name: string, value: StoredValue | undefined): void {
  if (!reading.seen) return;
  const isLong = value && value.text.length > longestSeen;
  reading.seen = reading.seen.filter((each) => each.name !== name);
  reading.long = isLong ? union(reading.long, [name]) : reading.long?.filter((each) => each !== name);
  if (value && !isLong) reading.seen.push({ name, ...value });
}

function note(scope: Scope, read: Names, reading: Pick<Reading, "kind" | "element" | "source" | "token">): void {
  const found = find(scope, read, reading.kind);
  const waypoint = found && waypointAt(scope.run, scope.token);
  if (waypoint) addReading(waypoint, { ...reading, ...found });
}

export function noteExpression(scope: Scope, expression: Expression, at: Element): void {
  const steering = steeringExpressions(scope.run.modelOf(scope.token));
  if (steering.has(expression))
    note(scope, steering.get(expression), { kind: "expression", element: at.id, source: expression.source });
}

/** For an event's condition, once the event listens no more. Until then it hears of a change by itself. */
export function noteCondition(scope: Scope, { syntax, source }: Expression, at: Element): void {
  note(scope, variablesRead(syntax), { kind: "expression", element: at.id, source });
}

export function noteScript(scope: Scope, source: string, at: Element): void {
  const [names, formula] = [variablesReadByScript(source), { element: at.id, source: sha256(source) }];
  note(scope, names, { kind: "script", ...formula });
  beginFormula(scope, formula, names);
}

/** For what cannot be asked again without doing it again, so that any change to these values counts. */
export function noteValues(scope: Scope, names: Names, at: Element): void {
  note(scope, names, { kind: "value", element: at.id });
}

/** A mail only tells someone, and nothing rests on it. */
export function noteComponent(scope: Scope, node: FlowNode): void {
  const component = componentOf(node);
  if (!component || component.type === "mail") return;
  const kind = onlyComputes(component) ? "component" : "value";
  note(scope, namesInComponent(node), { kind, element: node.id, token: scope.token.id });
}

/**
 * Called when a token has chosen its flows. End listeners may still run, and belong to the node's work, so it answers with
 * the function that sets the waypoint behind them.
 */
export function noteFlows(scope: Scope, node: FlowNode, flows: SequenceFlow[]): () => void {
  const { run, token } = scope;
  const names = namesInConditions(node.outgoing);
  const found = find(scope, names, "flows");
  const isPlain = node.outgoing.length < 2 && !found && !flows[0]?.executionListeners.length;
  if (isPlain || node.type === "eventBasedGateway") return () => {};
  const locals = run.variables.rowsIn(token.id, names ?? run.variables.namesIn(token.id));
  return () => {
    const waypoint = passExit(run, token, locals);
    const taken = flows.map(({ id }) => id);
    if (waypoint && found) addReading(waypoint, { kind: "flows", element: node.id, flows: taken, ...found });
  };
}

/** A step has said yes to these values. */
export function noteApproval(run: Run, token: Token, keys: string[]): void {
  const { id } = run.tokens.wholeOf(token);
  const waypoint = run.waypoints.lastOf(token);
  const reading = waypoint?.readings?.find((each) => each.kind === "step" && each.token === id);
  if (reading) reading.keys = union(reading.keys, keys) ?? [];
  // The step was entered before routes were kept.
  else if (waypoint) addReading(waypoint, { kind: "step", element: token.elementId, token: id, keys });
}

/** Before the model sets or deletes a variable that outlives the token. Going back past here puts the old value back. */
export function noteOverwriting({ run, token }: Scope, scopeId: string, name: string): void {
  const waypoint = run.waypoints.lastOf(token);
  const holder = run.tokens.find(scopeId);
  if (!waypoint || !holder || (holder === token && holder !== run.tokens.root)) return;
  // Such work may need what it was answered, such as an order's number, so as not to order twice.
  if (!token.process && writesToOthers(run.nodeOf(token))) return;
  waypoint.overwritten ??= {};
  waypoint.overwritten[keyOf(run, scopeId, name)] ??= {
    at: run.instance.state.sequence,
    value: run.variables.stored(scopeId, name),
  };
}

/** A value that a caller has sent stays, however far the request goes back. */
export function keepOnReturn(run: Run, key: string): void {
  for (const { overwritten } of run.waypoints.all()) delete overwritten?.[key];
}
