import { layoutProcess } from "bpmn-auto-layout";
import { mendsOf } from "../../authoring/mend-drawing.ts";
import { standardNameOf } from "../../engine/model/extensions/logic.ts";
import type { Container, FlowNode, ProcessModel, SequenceFlow } from "../../engine/model/graph.ts";
import { spellsCondition } from "../../engine/model/texts.ts";
import { translator } from "../../engine/model/translated.ts";
import { descendants, escapeXml, parseXml, parseXmlText, splice, type XmlElement } from "../../engine/xml/document.ts";
import { attribute, children, namespaces } from "../../engine/xml/namespaces.ts";
import type { Context } from "../platform/context.ts";
import { log } from "../platform/log.ts";
import { bareDrawing } from "./bare-drawing.ts";

export interface Diagram {
  xml: string;
  /** Which of the file's diagrams shows this process. */
  diagramId?: string;
  /** The drawn ids of the model's elements, where they differ. */
  drawnAs: [string, string][];
}

/** Automatic layout takes more than linear time, and nobody reads a larger drawing. */
const mostLaidOut = { nodes: 300, flows: 600 };
const diagrams = {
  plain: new WeakMap<ProcessModel, Diagram | null>(),
  withNotes: new WeakMap<ProcessModel, Diagram | null>(),
};

/**
 * Shapes and names. The designer's notes, and names that spell out a condition, are for those who may read the file.
 * Null if there is no drawing and none can be made: a request must open without one.
 */
export async function diagramOf(
  { engine: { repository } }: Context,
  definitionId: string,
  { withNotes }: { withNotes: boolean },
): Promise<Diagram | null> {
  const { model } = await repository.compiled(definitionId);
  const known = withNotes ? diagrams.withNotes : diagrams.plain;
  if (!known.has(model))
    known.set(model, await drawingOf((await repository.source(definitionId)).bytes, model, { withNotes }));
  return known.get(model) ?? null;
}

export const drawingOf = async (bytes: Uint8Array, model: ProcessModel, options: { withNotes: boolean }) =>
  asDrawn(bytes, model, options) ?? laidOut(model, options);

function asDrawn(bytes: Uint8Array, model: ProcessModel, options: { withNotes: boolean }): Diagram | undefined {
  const document = parseXml(bytes, { isStored: true });
  const showsModel = (diagram: XmlElement) =>
    descendants(diagram).some((shape) => model.nodes.has(attribute(shape, "bpmnElement") ?? ""));
  const diagramIn = (root: XmlElement) => children(root, "BPMNDiagram", namespaces.diagram).find(showsModel);
  const written = diagramIn(document.root);
  // The viewer would leave out an element such as `SQLTask`, which BPMN does not know.
  if (!written || descendants(document.root).some((each) => standardNameOf(each) !== each.name)) return undefined;
  const { root } = parseXmlText(splice(document, mendsOf(document.root, written)), { isStored: true });
  const diagram = diagramIn(root) as XmlElement;
  const xml = bareDrawing(root, diagram, { ...options, translate: translator(model, model.language) });
  return { xml, diagramId: attribute(diagram, "id"), drawnAs: [] };
}

/** The layout library needs `incoming` and `outgoing`, and ASCII ids, so it is given a copy of the bare graph. */
async function laidOut(model: ProcessModel, { withNotes }: { withNotes: boolean }): Promise<Diagram | null> {
  if (model.nodes.size > mostLaidOut.nodes || model.flows.length > mostLaidOut.flows || !model.nodes.size) return null;
  const ids = new Map([...model.nodes.values(), ...model.flows].map(({ id }, index) => [id, `element${index}`]));
  const identity = ({ id, name }: { id: string; name?: string }) =>
    `id="${ids.get(id)}" name="${escapeXml(name ?? "")}"`;
  const nodeXml = (node: FlowNode): string => {
    const { type, incoming, outgoing, defaultFlow, multiInstance } = node;
    const name = node.name ?? (type.endsWith("ask") ? node.id : "");
    const host = node.type === "boundaryEvent" ? node.attachedTo : undefined;
    const references = [
      defaultFlow ? ` default="${ids.get(defaultFlow.id)}"` : "",
      host ? ` attachedToRef="${ids.get(host.id)}"` : "",
    ];
    const content = [
      ...incoming.map(({ id }) => `<incoming>${ids.get(id)}</incoming>`),
      ...outgoing.map(({ id }) => `<outgoing>${ids.get(id)}</outgoing>`),
      multiInstance ? `<multiInstanceLoopCharacteristics isSequential="${multiInstance.sequential}" />` : "",
      node.type === "subProcess" ? contentOf(node) : "",
    ];
    return `<${type} ${identity({ id: node.id, name })}${references.join("")}>${content.join("")}</${type}>`;
  };
  const flowXml = ({ id, name = "", source, target }: SequenceFlow) => {
    const named = identity({ id, name: withNotes || !spellsCondition(name) ? name : "" });
    return `<sequenceFlow ${named} sourceRef="${ids.get(source.id)}" targetRef="${ids.get(target.id)}" />`;
  };
  const contentOf = (container: Container): string =>
    [...container.children.map(nodeXml), ...container.children.flatMap(({ outgoing }) => outgoing.map(flowXml))].join(
      "",
    );
  const process = `<process id="process">${contentOf(model)}</process>`;
  try {
    const xml = await layoutProcess(
      `<definitions xmlns="${namespaces.bpmn}" id="definitions">${process}</definitions>`,
    );
    return { xml, drawnAs: [...ids] };
  } catch (err) {
    log.warn({ err, process: model.id }, "A diagram could not be laid out");
    return null;
  }
}
