import { isDeepStrictEqual } from "node:util";
import { isRefusal } from "../base/refusal.ts";
import { decode, encode } from "../base/stored-value.ts";
import { typed, type Value } from "../base/value.ts";
import type { FlowNode } from "../model/graph.ts";
import type { Aggregation } from "../model/mappings.ts";
import { toName, valueFrom } from "../runtime/parameters.ts";
import type { Run } from "../runtime/run.ts";
import { Scope } from "../runtime/scope.ts";
import type { Token } from "../runtime/state.ts";

// Lists that a multi-instance activity makes from its instances' variables, in the order of the instances.

const aggregationsOf = (node: FlowNode) => node.multiInstance?.aggregations ?? [];

function itemOf(instance: Scope, node: FlowNode, { item }: Aggregation): Value {
  if (typeof item === "string") return instance.get(item)?.value ?? null;
  const entries = item.flatMap(({ source, target }) => {
    const key = instance.read(target, node, toName);
    const value = typeof source === "string" ? instance.get(source) : valueFrom(instance, node, key, source);
    return value ? [[key, value.value]] : [];
  });
  return Object.fromEntries(entries);
}

/** An instance that still runs may not yet have the variables that its expressions read. */
function itemSoFar(instance: Scope, node: FlowNode, aggregation: Aggregation): Value {
  try {
    return itemOf(instance, node, aggregation);
  } catch (error) {
    if (isRefusal(error)) return {};
    throw error;
  }
}

/** Keeps what an instance has made, as it ends. */
export function collect(instance: Scope, node: FlowNode): void {
  const { loop } = instance.run.tokens.parentOf(instance.token);
  if (!loop || !aggregationsOf(node).length) return;
  loop.results = aggregationsOf(node).map((aggregation, position) => {
    const item = encode(typed(node.id, itemOf(instance, node, aggregation)));
    instance.run.allowance.spend(item.text.length);
    return Object.assign(loop.results?.[position] ?? {}, { [instance.token.index ?? 0]: item });
  });
}

/** Flowable works an overview out when it is read. Here it is brought up to date whenever the request comes to rest. */
export async function refreshOverviews(run: Run): Promise<void> {
  const hasOverview = (token: Token) => aggregationsOf(run.nodeOf(token)).some(({ isOverview }) => isOverview);
  const bodies = run.tokens
    .all()
    .filter((token) => token.loop && hasOverview(token) && run.tokens.childrenOf(token).length);
  // `task:get` sees only the tasks that are loaded.
  if (bodies.length) await run.ledger.openTasks();
  if (bodies.length) await run.wake();
  // Inner ones first, because an outer one may take them in.
  for (const body of bodies.reverse()) writeAggregates(new Scope(run, body), run.nodeOf(body), { isFinal: false });
}

/** Before the end only overviews are written. They take in the instances that still run. */
export function writeAggregates(body: Scope, node: FlowNode, { isFinal }: { isFinal: boolean }): void {
  const { run, token } = body;
  for (const [position, aggregation] of aggregationsOf(node).entries()) {
    if (!isFinal && !aggregation.isOverview) continue;
    const items: Value[] = [];
    for (const [index, stored] of Object.entries(token.loop?.results?.[position] ?? {}))
      items[Number(index)] = decode(stored).value;
    for (const running of run.tokens.childrenOf(token))
      items[running.index ?? 0] = itemSoFar(new Scope(run, running), node, aggregation);
    const name = body.read(aggregation.target, node, toName);
    // An instance that was cancelled leaves a hole, which this drops.
    const list = typed(name, Object.values(items));
    if (!isFinal && isDeepStrictEqual(body.get(name)?.value, list.value)) continue;
    body.set(name, { ...list, transient: isFinal && aggregation.isTransient }, { outside: true });
  }
}

export function dropOverviews(body: Scope, node: FlowNode): void {
  if (body.run.skipsListeners) return;
  for (const { target, isOverview } of aggregationsOf(node))
    if (isOverview) body.delete(body.read(target, node, toName));
}
