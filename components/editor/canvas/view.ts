import type Modeler from "bpmn-js/lib/Modeler";
import { aliasOf } from "./ids.ts";
import { service } from "./modeler.ts";

/** Room for the palette on the left. */
const margin = { left: 110, other: 30 };

/** Shows the whole drawing. With `legible` it stops shrinking while the labels can be read, and shows the beginning. */
export function showAll(modeler: Modeler, { legible = false } = {}): void {
  const canvas = service(modeler, "canvas");
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  const room = { width: outer.width - margin.left - margin.other, height: outer.height - 2 * margin.other };
  if (room.width <= 0 || room.height <= 0) return;
  const scale = Math.max(legible ? 0.6 : 0.05, Math.min(1, room.width / inner.width, room.height / inner.height));
  canvas.viewbox({
    x: inner.x - margin.left / scale,
    y: inner.y - (margin.other + Math.max(0, room.height - inner.height * scale) / 3) / scale,
    width: outer.width / scale,
    height: outer.height / scale,
  });
}

/** Selects an element by the id that it has in the file, inside a collapsed subprocess too. */
export function reveal(modeler: Modeler, id: string | null): void {
  const element = id ? service(modeler, "elementRegistry").get(aliasOf(id)) : undefined;
  if (element?.parent) service(modeler, "canvas").scrollToElement(element.id);
  service(modeler, "selection").select(element?.parent ? element : null);
}
