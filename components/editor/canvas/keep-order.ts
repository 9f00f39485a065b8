import type EventBus from "diagram-js/lib/core/EventBus";
import { contentsOf, type Part, partsOf } from "./moddle.ts";

// Inside a pool, bpmn-js moves whatever is dragged to the end of the file. The order of an exclusive gateway's flows
// decides between them, so tidying a drawing would change a route.

const places = new WeakMap<Part, number>();
let count = 0;

function placeOf(part: Part): number {
  if (!places.has(part)) places.set(part, count++);
  return places.get(part) ?? 0;
}

/** What is new goes last. */
function restoreOrder(definitions: Part | undefined): void {
  for (const container of definitions ? contentsOf(definitions) : []) {
    const parts = partsOf(container, "flowElements");
    parts.forEach(placeOf);
    parts.sort((a, b) => placeOf(a) - placeOf(b));
  }
}

/** It shows with the next command. */
export function swapPlaces(a: Part, b: Part): void {
  const first = placeOf(a);
  places.set(a, placeOf(b)).set(b, first);
}

function KeepOrder(eventBus: EventBus, modeler: { getDefinitions(): Part | undefined }): void {
  eventBus.on(["import.render.start", "commandStack.changed"], 2000, () => restoreOrder(modeler.getDefinitions()));
}
KeepOrder.$inject = ["eventBus", "bpmnjs"];

export const keepOrder = { __init__: [KeepOrder] };
