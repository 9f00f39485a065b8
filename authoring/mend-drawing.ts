import { descendants, type Splice, type XmlElement } from "../engine/xml/document.ts";
import { attribute } from "../engine/xml/namespaces.ts";

// Activiti's Eclipse designer writes drawings that only it reads correctly.

/** Further than anyone would put a label from its flow. */
const labelReach = 100;

export function mendsOf(root: XmlElement, diagram: XmlElement): Splice[] {
  return [...strayLabels(diagram), ...unmarkedExpansions(root, diagram)];
}

const named = (element: XmlElement, name: string) => descendants(element).filter((each) => each.name === name);

/** It places flows' labels relative to the flow, so they pile up in a corner. With none, the viewer places them. */
function strayLabels(diagram: XmlElement): Splice[] {
  const edges = named(diagram, "BPMNEdge");
  const isStray = (edge: XmlElement) =>
    named(edge, "Bounds").some((bounds) =>
      ["x", "y"].some((axis) => {
        const at = Number(attribute(bounds, axis));
        return named(edge, "waypoint").every((point) => Number(attribute(point, axis)) - at > labelReach);
      }),
    );
  const labels = edges.some(isStray) ? edges.flatMap((edge) => named(edge, "Bounds")) : [];
  return labels.map(({ start, end }) => ({ start, end, text: "" }));
}

/** It draws the steps inside a subprocess without saying that the subprocess is expanded, which hides them. */
function unmarkedExpansions(root: XmlElement, diagram: XmlElement): Splice[] {
  const shapes = new Map(named(diagram, "BPMNShape").map((shape) => [attribute(shape, "bpmnElement") ?? "", shape]));
  const shapeOf = (element: XmlElement) => shapes.get(attribute(element, "id") ?? "");
  return named(root, "subProcess").flatMap((subprocess) => {
    const shape = shapeOf(subprocess);
    if (!shape || shape.attributes.some(({ name }) => name === "isExpanded") || !subprocess.children.some(shapeOf))
      return [];
    const afterTag = shape.start + shape.tag.length + 1;
    return { start: afterTag, end: afterTag, text: ' isExpanded="true"' };
  });
}
