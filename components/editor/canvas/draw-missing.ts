import { layoutProcess } from "bpmn-auto-layout";
import { namespaces } from "@/engine/xml/namespaces.ts";
import { adopt, contentsOf, isA, type Moddle, type Part, partOf, partsOf, tagOf } from "./moddle.ts";

type Box = Record<"x" | "y" | "width" | "height", number>;

/** Automatic layout takes more than linear time. */
const mostLaidOut = 300;

const nodesOf = (container: Part) => partsOf(container, "flowElements").filter((each) => isA(each, "FlowNode"));
const flowsOf = (container: Part) => partsOf(container, "flowElements").filter((each) => isA(each, "SequenceFlow"));
const endsOf = (flow: Part) => [partOf(flow, "sourceRef"), partOf(flow, "targetRef")];

/** Gives every step and flow of a process a place, since one that is not drawn would run unseen. Returns its diagram. */
export async function drawMissing(moddle: Moddle, definitions: Part, process: Part): Promise<Part> {
  const planes = partsOf(definitions, "diagrams").flatMap((diagram) => partOf(diagram, "plane") ?? []);
  const drawn = new Map(
    planes.flatMap((plane) => partsOf(plane, "planeElement")).map((shape) => [partOf(shape, "bpmnElement"), shape]),
  );
  const planeOf = (container: Part) =>
    nodesOf(container).flatMap((node) => drawn.get(node)?.$parent ?? [])[0] ??
    planes.find((plane) => partOf(plane, "bpmnElement") === container);
  const laidOut = nodesOf(process).some((node) => drawn.has(node)) ? undefined : await layoutOf(moddle, process);
  const create = (type: string, properties = {}) =>
    moddle.create(`bpmndi:${type}`, { id: moddle.ids.nextPrefixed(`${type}_`), ...properties });
  const boxOf = (part: Part | undefined) => part && drawn.get(part)?.get<Box | undefined>("bounds");

  function newPlane(bpmnElement: Part): Part {
    const plane = create("BPMNPlane", { bpmnElement });
    plane.$parent = adopt(definitions, "diagrams", create("BPMNDiagram", { plane }));
    return plane;
  }

  function draw(container: Part, plane: Part): void {
    const place = (type: string, bpmnElement: Part, properties: object) =>
      drawn.set(bpmnElement, adopt(plane, "planeElement", create(type, { bpmnElement, ...properties })));
    const boxes = partsOf(plane, "planeElement").flatMap((shape) => shape.get<Box | undefined>("bounds") ?? []);
    const below =
      Math.max(0, ...boxes.map(({ y, height }) => y + height), ...(laidOut?.bottom ? [laidOut.bottom] : [])) + 60;
    const hostsFirst = nodesOf(container).toSorted(
      (a, b) => Number(isA(a, "BoundaryEvent")) - Number(isA(b, "BoundaryEvent")),
    );
    let placed = 0;
    for (const node of hostsFirst.filter((each) => !drawn.has(each))) {
      const [width, height] = isA(node, "Activity") ? [100, 80] : isA(node, "Gateway") ? [50, 50] : [36, 36];
      const host = boxOf(partOf(node, "attachedToRef"));
      const inRows = () => ({
        x: 150 + (placed % 8) * 150,
        y: below + Math.floor(placed++ / 8) * 130 + 40 - height / 2,
      });
      const box = laidOut?.of.get(node.id)?.get<Box | undefined>("bounds") ?? {
        ...(host ? { x: host.x + host.width - 40, y: host.y + host.height - 18 } : inRows()),
        width,
        height,
      };
      const bounds = moddle.create("dc:Bounds", { x: box.x, y: box.y, width: box.width, height: box.height });
      place("BPMNShape", node, { bounds, isMarkerVisible: isA(node, "ExclusiveGateway") || undefined });
    }
    const associations = partsOf(container, "artifacts").filter((each) => isA(each, "Association"));
    for (const flow of [...flowsOf(container), ...associations].filter((each) => !drawn.has(each))) {
      const [from, to] = endsOf(flow).map(boxOf);
      if (!from || !to) continue;
      const straight = [
        { x: from.x + from.width, y: from.y + from.height / 2 },
        { x: to.x, y: to.y + to.height / 2 },
      ];
      const points = laidOut?.of.get(flow.id)?.get<typeof straight | undefined>("waypoint") ?? straight;
      place("BPMNEdge", flow, { waypoint: points.map(({ x, y }) => moddle.create("dc:Point", { x, y })) });
    }
    for (const inner of nodesOf(container).filter((node) => nodesOf(node).length))
      draw(inner, planeOf(inner) ?? (drawn.get(inner)?.get("isExpanded") ? plane : newPlane(inner)));
  }

  const pool = [...drawn].find(([part]) => partOf(part, "processRef") === process)?.[1];
  const plane = planeOf(process) ?? pool?.$parent ?? newPlane(process);
  draw(process, plane);
  return plane.$parent ?? plane;
}

/** The library is given the bare graph, with the `incoming` and `outgoing` that it needs. What it cannot place goes in rows. */
async function layoutOf(moddle: Moddle, process: Part) {
  const bare = (container: Part): string => {
    const nodes = nodesOf(container);
    const flows = flowsOf(container).filter((flow) => endsOf(flow).every((end) => end && nodes.includes(end)));
    const listed = (tag: string, end: string, node: Part) =>
      flows.flatMap((flow) => (partOf(flow, end) === node ? `<${tag}>${flow.id}</${tag}>` : [])).join("");
    const nodeXml = (node: Part) => {
      const host = partOf(node, "attachedToRef");
      const content = listed("incoming", "targetRef", node) + listed("outgoing", "sourceRef", node) + bare(node);
      return `<${tagOf(node)} id="${node.id}"${host ? ` attachedToRef="${host.id}"` : ""}>${content}</${tagOf(node)}>`;
    };
    const flowXml = (flow: Part) =>
      `<sequenceFlow id="${flow.id}" sourceRef="${endsOf(flow)[0]?.id}" targetRef="${endsOf(flow)[1]?.id}" />`;
    return [...nodes.map(nodeXml), ...flows.map(flowXml)].join("");
  };
  if (contentsOf(process).filter((each) => isA(each, "FlowNode")).length > mostLaidOut) return undefined;
  const file = `<definitions xmlns="${namespaces.bpmn}"><process id="${process.id}">${bare(process)}</process></definitions>`;
  const xml = await layoutProcess(file).catch(() => file);
  const { rootElement } = await moddle.fromXML(xml, "bpmn:Definitions");
  const shapes = contentsOf(rootElement).filter((each) => each.$instanceOf("di:DiagramElement"));
  const boxes = shapes.flatMap((shape) => shape.get<Box | undefined>("bounds") ?? []);
  return {
    of: new Map(shapes.map((shape) => [partOf(shape, "bpmnElement")?.id, shape])),
    bottom: Math.max(0, ...boxes.map(({ y, height }) => y + height)),
  };
}
