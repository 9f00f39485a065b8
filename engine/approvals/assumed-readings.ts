import { sha256 } from "../base/hashes.ts";
import { onlyComputes } from "../model/component.ts";
import { listenersOf } from "../model/expressions-of.ts";
import { componentOf, type ProcessModel } from "../model/graph.ts";
import { steeringExpressions } from "../model/steering.ts";
import { keyOf } from "../runtime/readings.ts";
import type { Run } from "../runtime/run.ts";
import type { Token } from "../runtime/state.ts";
import type { Reading, Waypoint } from "../runtime/waypoints.ts";
import { canBeAsked } from "./ask-again.ts";
import { guardsOf } from "./guards.ts";

/** Nothing says what a request has read before routes were kept, so it is taken to be all that it could have. */
export async function assumeReadings(run: Run, begun: Waypoint): Promise<void> {
  const processes = [run.tokens.root, ...run.tokens.all().filter(({ process }) => process)];
  const readings: Reading[] = [];
  for (const process of processes) {
    const keys = keysIn(run, process);
    const place = process.instanceId && run.placeOf(process);
    for (const each of askableIn(run.modelOf(process))) {
      const reading = { ...each, keys, ...place };
      if (await canBeAsked(run, reading)) readings.push(reading);
    }
    readings.push(...approvalsIn(run, process));
  }
  Object.assign(begun, { isUntraced: undefined, readings: [...readings, ...(begun.readings ?? [])] });
}

const keysIn = (run: Run, { id }: Token, names: Iterable<string> = run.variables.namesIn(id)) =>
  [...names].map((name) => keyOf(run, id, name));

function askableIn(model: ProcessModel): Omit<Reading, "keys">[] {
  const conditions = model.flows.flatMap(({ condition }) => condition ?? []);
  const expressions = [...conditions, ...steeringExpressions(model).keys()].map(({ source }) => source);
  const scripts = listenersOf(model).flatMap((each) => (each.kind === "script" ? sha256(each.source) : []));
  const components = [...model.nodes.values()].filter((node) => onlyComputes(componentOf(node)));
  return [
    ...[...new Set(expressions)].map((source) => ({ kind: "expression" as const, element: model.id, source })),
    ...[...new Set(scripts)].map((source) => ({ kind: "script" as const, element: model.id, source })),
    ...components.map(({ id }) => ({ kind: "component" as const, element: id })),
  ];
}

/** A step of a process that it has called is taken to guard all of its variables. */
function approvalsIn(run: Run, process: Token): Reading[] {
  const model = run.modelOf(process);
  return run.instance.state.steps.flatMap(({ step: element, verdict, undone, calls }): Reading | [] => {
    if (verdict !== "accepted" || undone) return [];
    const step = model.nodes.get(element);
    const isBelow = calls?.split(" ").some((id) => model.nodes.get(id)?.type === "callActivity");
    if (isBelow) return { kind: "step", element, keys: keysIn(run, process) };
    const isOwn = step?.type === "userTask" && Boolean(calls) === Boolean(process.instanceId);
    return isOwn ? { kind: "step", element, keys: keysIn(run, process, guardsOf(run, model, step)) } : [];
  });
}
