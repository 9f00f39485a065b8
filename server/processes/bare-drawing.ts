import { spellsCondition } from "../../engine/model/texts.ts";
import { branchName, type Translate } from "../../engine/model/translated.ts";
import type { XmlElement } from "../../engine/xml/document.ts";
import { documentOf, element, type Markup } from "../../engine/xml/markup.ts";
import { attribute, namespaces } from "../../engine/xml/namespaces.ts";

// A file as a reader of its diagram gets it. It is written anew from lists of what draws a shape or names one, so no
// script, condition, setting or comment comes along, wherever the file's author put it.

const prefixes = new Map([
  [namespaces.bpmn, "bpmn"],
  [namespaces.diagram, "bpmndi"],
  ["http://www.omg.org/spec/DD/20100524/DC", "dc"],
  ["http://www.omg.org/spec/DD/20100524/DI", "di"],
  ["http://bpmn.io/schema/bpmn/biocolor/1.0", "bioc"],
  ["http://www.omg.org/spec/BPMN/non-normative/color/1.0", "color"],
]);

const wordsIn = (text: string) => new Set(text.trim().split(/\s+/));

/** Their names are drawn. */
const shapes =
  /^(task|\w+(Task|Event|Gateway)|\w*[sS]ubProcess|transaction|callActivity|(sequence|message)Flow|participant|lane|data(Object|Store)Reference)$/;
/** They hold shapes, link them, or give one its marker. */
const frames = wordsIn(`definitions process collaboration laneSet childLaneSet association group category
  dataInputAssociation dataOutputAssociation dataObject property conditionExpression multiInstanceLoopCharacteristics
  standardLoopCharacteristics participantMultiplicity BPMNDiagram BPMNPlane BPMNShape BPMNEdge BPMNLabel Bounds waypoint`);
/** Their text is an id. */
const references = wordsIn("incoming outgoing flowNodeRef sourceRef targetRef eventDefinitionRef");
/** A designer's remarks may quote a rule. */
const notes = wordsIn("textAnnotation text");

const drawn =
  wordsIn(`id sourceRef targetRef attachedToRef processRef dataObjectRef categoryValueRef default bpmnElement
  cancelActivity isInterrupting triggeredByEvent isForCompensation isSequential isCollection parallelMultiple instantiate
  eventGatewayType associationDirection isExpanded isHorizontal isMarkerVisible x y width height
  bioc:stroke bioc:fill color:background-color color:border-color color:color`);

const qualified = ({ uri, name }: { uri: string; name: string }) => (uri ? `${prefixes.get(uri)}:${name}` : name);

/** Keeps the processes that `diagram` draws, and the diagrams of their subprocesses. */
export function bareDrawing(
  root: XmlElement,
  diagram: XmlElement,
  { withNotes, translate }: { withNotes: boolean; translate: Translate },
): string {
  const drawnIds = (each: XmlElement): string[] =>
    [attribute(each, "bpmnElement") ?? [], each.children.flatMap(drawnIds)].flat();
  const shown = new Set(drawnIds(diagram));
  const isShown = (each: XmlElement): boolean => shown.has(attribute(each, "id") ?? "") || each.children.some(isShown);
  const isOfThisDrawing = (each: XmlElement) => {
    if (each.name === "BPMNDiagram") return shown.has(drawnIds(each)[0] ?? "");
    return (each.name !== "process" && each.name !== "collaboration") || isShown(each);
  };

  const bare = (each: XmlElement): Markup | undefined => {
    const { name } = each;
    const hasText = references.has(name) || (withNotes && name === "text");
    const isShape = shapes.test(name);
    const isKept =
      isShape ||
      hasText ||
      frames.has(name) ||
      name === "categoryValue" ||
      name.endsWith("EventDefinition") ||
      (withNotes && notes.has(name));
    if (!isKept || !prefixes.has(each.uri)) return undefined;
    const isWithheld = !withNotes && name === "sequenceFlow" && spellsCondition(attribute(each, "name") ?? "");
    const label = isShape && !isWithheld ? "name" : name === "categoryValue" && "value";
    const worded = (text: string) => (name === "sequenceFlow" ? branchName(text, translate) : translate(text));
    const attributes = each.attributes
      .map((written) => [qualified(written), written.value] as const)
      .filter(([key]) => drawn.has(key) || key === label)
      .map(([key, value]) => [key, key === label ? worded(value.trim()) : value]);
    return element(
      qualified(each),
      Object.fromEntries(attributes),
      hasText ? each.text.trim() : each.children.map(bare),
    );
  };
  const declarations = [...prefixes].map(([uri, prefix]) => [`xmlns:${prefix}`, uri]);
  return documentOf(
    element("bpmn:definitions", Object.fromEntries(declarations), root.children.filter(isOfThisDrawing).map(bare)),
  );
}
