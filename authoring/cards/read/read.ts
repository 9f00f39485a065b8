import { dialectOf } from "../../../engine/model/dialect.ts";
import { summaryFieldsCodec, titleFieldCodec } from "../../../engine/model/extensions/attributes.ts";
import { logicFlowCodec } from "../../../engine/model/extensions/logic.ts";
import { showCodec } from "../../../engine/model/extensions/show.ts";
import { translationsCodec } from "../../../engine/model/extensions/translations.ts";
import { parseXmlText, type XmlElement, XmlError } from "../../../engine/xml/document.ts";
import { attribute, children, isVendor, namespaces } from "../../../engine/xml/namespaces.ts";
import { cardsIn, type Design, designLimits } from "../design.ts";
import { mapBranches } from "../edits.ts";
import { labelOf } from "../labels.ts";
import { namesUsedBy } from "../references.ts";
import { subjectsIn } from "../subjects.ts";
import { draftJsonIn, type Obstacle, Obstructed, obstacleAt, Source } from "./source.ts";
import { readFields } from "./steps.ts";
import { TreeReader } from "./tree.ts";

export type Reading = { design: Design; obstacles?: undefined } | { design?: undefined; obstacles: Obstacle[] };

/** The children of a process that cards are written as. */
const known = new Set([
  "documentation",
  "extensionElements",
  "sequenceFlow",
  "startEvent",
  "endEvent",
  "intermediateCatchEvent",
  "userTask",
  "task",
  "serviceTask",
  "callActivity",
  "exclusiveGateway",
  "parallelGateway",
]);

/** The cards of a file, or what they would lose. Only the drawing and XML comments are not kept. */
export function readDesign(xml: string): Reading {
  try {
    const { root } = parseXmlText(xml);
    const [process, ...others] = children(root, "process");
    if (!process || others.length) return { obstacles: [{ reason: "processes", subject: "" }] };
    const strangers = [
      ...root.children.filter((each) => each !== process && each.uri !== namespaces.diagram),
      ...process.children.filter(({ name, uri }) => uri !== namespaces.bpmn || !known.has(name)),
    ];
    if (strangers.length) return { obstacles: strangers.map((each) => obstacleAt("element", each, each.name)) };
    const source = new Source();
    const design = readProcess(source, root, process);
    const obstacles = source.leftIn(process);
    return obstacles.length ? { obstacles } : { design: checked(design, root, process) };
  } catch (error) {
    if (error instanceof Obstructed) return { obstacles: [error.obstacle] };
    if (error instanceof XmlError) return { obstacles: [{ reason: "unreadable", subject: error.message }] };
    throw error;
  }
}

function readProcess(source: Source, root: XmlElement, process: XmlElement): Design {
  const [start] = children(process, "startEvent");
  if (!start) throw new Obstructed("shape", process);
  if (children(process, "sequenceFlow").length > 10 * designLimits.cards) throw new Obstructed("size", process);
  source.has(process, "isExecutable", "true");
  const initiator = source.text(start, "initiator", isVendor);
  const titleField = source.ownAttribute(start, titleFieldCodec);
  const logicFlow = source.own(process, logicFlowCodec);
  const shown = source.own(process, showCodec);
  const translations = source.own(process, translationsCodec);
  const design: Design = {
    key: source.text(process, "id"),
    name: source.text(process, "name"),
    description: source.child(process, "documentation")?.text.trim() ?? "",
    namespace: attribute(root, "targetNamespace") ?? "",
    ...(initiator && { initiator }),
    ...(logicFlow && { logicFlow: draftJsonIn(logicFlowCodec.schema, logicFlow, process) }),
    ...(shown && { shown: draftJsonIn(showCodec.schema, shown, process).variables }),
    ...(translations && { translations: draftJsonIn(translationsCodec.schema, translations, process) }),
    ...(titleField && { titleField }),
    summaryFields: source.ownAttribute(start, summaryFieldsCodec) ?? [],
    fields: readFields(source, start),
    cards: new TreeReader(source, process).read(start),
  };
  const subjects = subjectsIn(design);
  return mapBranches(design, (branch) =>
    branch.name === labelOf(branch.rule, subjects) ? { ...branch, name: "" } : branch,
  );
}

function checked(design: Design, root: XmlElement, process: XmlElement): Design {
  const cards = cardsIn(design.cards);
  if (cards.length > designLimits.cards) throw new Obstructed("size", process);
  // Camunda's dialect orders parallel work and retries differently from ours, which the cards would be written in.
  if (dialectOf(root, process).name === "camunda") throw new Obstructed("dialect", process);
  // With no form, the engine infers a field for each undeclared name. The Form tab would not show that field, and
  // adding any other would remove it.
  const declared = new Set([design.initiator, ...subjectsIn(design).map(({ name }) => name)]);
  const inferred = cards
    .filter(({ kind }) => kind !== "component")
    .flatMap(namesUsedBy)
    .find((name) => !declared.has(name));
  if (inferred && !design.fields.length) throw new Obstructed("form", process, inferred);
  return design;
}
