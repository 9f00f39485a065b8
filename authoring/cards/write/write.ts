import { computedType, typeOf } from "../../../engine/forms/types/index.ts";
import { outcomeNameOf } from "../../../engine/model/answers.ts";
import {
  callRejectionCodec,
  outcomeCodec,
  summaryFieldsCodec,
  titleFieldCodec,
} from "../../../engine/model/extensions/attributes.ts";
import { formCodec } from "../../../engine/model/extensions/form.ts";
import { componentCodec, logicFlowCodec } from "../../../engine/model/extensions/logic.ts";
import { copyCodec } from "../../../engine/model/extensions/people.ts";
import { showCodec } from "../../../engine/model/extensions/show.ts";
import { translationsCodec } from "../../../engine/model/extensions/translations.ts";
import { documentOf, element, extensionElements, type Markup } from "../../../engine/xml/markup.ts";
import { namespaces } from "../../../engine/xml/namespaces.ts";
import { dayOfField } from "../../timers.ts";
import { expressionOf } from "../conditions.ts";
import { type Branch, branchesOf, type Card, cardsIn, type Delay, type Design, defaultBranchOf } from "../design.ts";
import { labelOf } from "../labels.ts";
import { type Subject, subjectsIn } from "../subjects.ts";
import { type Block, type Box, type Drawing, layOut, type Node, type Path } from "./layout.ts";
import { literal, stepMarkup } from "./steps.ts";

interface Writing {
  subjects: Subject[];
  /** An unused id for an element that is no card. Those that belong to a card begin with its id and a dash. */
  fresh(wanted: string): string;
}

const nodeOf = (markup: Markup): Node => ({ id: String(markup.attributes.id), markup });

export function writeDesign(design: Design): string {
  const cards = cardsIn(design.cards);
  const taken = new Set([design.key, ...[...cards, ...cards.flatMap(branchesOf)].map(({ id }) => id)]);
  const fresh = (wanted: string) => {
    let id = wanted;
    for (let number = 2; taken.has(id); number++) id = `${wanted}-${number}`;
    taken.add(id);
    return id;
  };
  const start = element(
    "startEvent",
    {
      id: fresh("start"),
      "countersign:initiator": design.initiator,
      ...titleFieldCodec.write(design.titleField),
      ...summaryFieldsCodec.write(design.summaryFields),
    },
    [extensionElements(formCodec.write(design.fields))],
  );
  const end = element("endEvent", { id: fresh("end") });
  const drawing = layOut([
    nodeOf(start),
    ...blocksOf(design.cards, { subjects: subjectsIn(design), fresh }),
    nodeOf(end),
  ]);
  const flows = drawing.edges.map((edge) => ({ ...edge, id: edge.path?.id ?? fresh(`${edge.source.id}-next`) }));

  const process = element("process", { id: design.key, name: design.name, isExecutable: true }, [
    design.description && element("documentation", {}, design.description),
    extensionElements(
      logicFlowCodec.write(design.logicFlow),
      showCodec.write(design.shown),
      translationsCodec.write(design.translations),
    ),
    ...drawing.shapes.flatMap(({ node }) => [
      node.markup,
      ...flows.filter(({ source }) => source === node).map(flowMarkup),
    ]),
  ]);
  const declarations = {
    xmlns: namespaces.bpmn,
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "xmlns:bpmndi": namespaces.diagram,
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
    "xmlns:countersign": namespaces.countersign,
  };
  const attributes = { ...declarations, id: fresh("definitions"), targetNamespace: design.namespace };
  return documentOf(element("definitions", attributes, [process, diagramMarkup(design.key, drawing, flows, fresh)]));
}

type SequenceFlow = Drawing["edges"][number] & { id: string };

const flowMarkup = ({ id, source, target, path }: SequenceFlow) =>
  element("sequenceFlow", { id, name: path?.label, sourceRef: source.id, targetRef: target.id }, [
    path?.condition && element("conditionExpression", { "xsi:type": "tFormalExpression" }, path.condition),
  ]);

function diagramMarkup(key: string, { shapes }: Drawing, flows: SequenceFlow[], fresh: Writing["fresh"]): Markup {
  const bounds = (box: Box) => element("dc:Bounds", { ...box });
  const caption = (box: Box | undefined) => box && element("bpmndi:BPMNLabel", {}, [bounds(box)]);
  const about = (id: string) => ({ id: fresh(`${id}-di`), bpmnElement: id });
  return element("bpmndi:BPMNDiagram", { id: fresh("diagram") }, [
    element("bpmndi:BPMNPlane", about(key), [
      ...shapes.map(({ node, box, label }) => {
        const isMarkerVisible = node.markup.tag === "exclusiveGateway" || undefined;
        return element("bpmndi:BPMNShape", { ...about(node.id), isMarkerVisible }, [bounds(box), caption(label)]);
      }),
      ...flows.map(({ id, points, label }) =>
        element("bpmndi:BPMNEdge", about(id), [
          ...points.map((point) => element("di:waypoint", point)),
          caption(label),
        ]),
      ),
    ]),
  ]);
}

function blocksOf(cards: Card[], writing: Writing): Block[] {
  return cards.flatMap((card): Block | Block[] => {
    const { id, name } = card;
    if (card.kind === "condition" || card.kind === "parallel") return splitOf(card, { id, name }, writing);
    const node = nodeOf(markupOf(card, writing));
    if (card.kind !== "handling" || !card.branches.length) return node;
    return [node, splitOf(card, { id: writing.fresh(`${id}-outcome`), name: card.question }, writing)];
  });
}

function splitOf(card: Card, gateway: { id: string; name: string }, writing: Writing): Block {
  const tag = card.kind === "parallel" ? "parallelGateway" : "exclusiveGateway";
  const fallback = defaultBranchOf(card);
  const pathOf = (branch: Branch): Path => {
    const { id, name, ends } = branch;
    const rule =
      card.kind === "handling" ? [[{ field: outcomeNameOf(card), test: "is" as const, value: id }]] : branch.rule;
    // Where another process calls this one, only a rejection may cut short the caller's approvals too.
    const terminate = element("terminateEventDefinition", {
      "countersign:terminateAll": ends === "rejected" || undefined,
    });
    return {
      id,
      label: name.trim() || labelOf(branch.rule, writing.subjects),
      condition: fallback && branch !== fallback ? expressionOf(rule) : undefined,
      blocks: blocksOf(branch.cards, writing),
      end:
        ends &&
        nodeOf(element("endEvent", { id: writing.fresh(`${id}-end`), ...outcomeCodec.write(ends) }, [terminate])),
    };
  };
  return {
    split: nodeOf(element(tag, { ...gateway, default: fallback?.id })),
    join: nodeOf(element(tag, { id: writing.fresh(`${card.id}-join`) })),
    paths: branchesOf(card).map(pathOf),
  };
}

function markupOf(card: Exclude<Card, { kind: "condition" | "parallel" }>, { subjects }: Writing): Markup {
  const { id, name } = card;
  switch (card.kind) {
    case "approval":
    case "handling":
      return stepMarkup(
        card,
        new Set(subjects.filter((each) => typeOf(each).holdsPeople === "many").map((each) => each.name)),
      );
    case "copy":
      return element("task", { id, name }, [extensionElements(copyCodec.write(card.people))]);
    case "delay":
      return element("intermediateCatchEvent", { id, name }, [element("timerEventDefinition", {}, [timeOf(card)])]);
    case "component":
      return element("serviceTask", { id, name }, [extensionElements(componentCodec.write(card.settings))]);
    case "call": {
      const inputs = card.inputs.map(({ source, target }) =>
        element("countersign:in", { ...mappingSource(source, subjects), target: literal(target) }),
      );
      const attributes = { id, name, calledElement: literal(card.process), ...callRejectionCodec.write(true) };
      return element("callActivity", attributes, [extensionElements(...inputs)]);
    }
  }
}

function mappingSource(source: string, subjects: Subject[]): Markup["attributes"] {
  if (!source) return { sourceExpression: "${null}" };
  // The engine makes a field required if a mapping names it outright.
  const isOptional = subjects.some(({ name, required, type }) => name === source && !required && !computedType(type));
  return isOptional ? { sourceExpression: `\${var:get(${source})}` } : { source };
}

function timeOf({ wait }: Delay): Markup {
  const formal = { "xsi:type": "tFormalExpression" };
  if ("until" in wait) return element("timeDate", formal, dayOfField(wait.until || "?"));
  const length = Number.isInteger(wait.length) && wait.length > 0 ? wait.length : "?";
  return element(
    "timeDuration",
    formal,
    { minutes: `PT${length}M`, hours: `PT${length}H`, days: `P${length}D` }[wait.unit],
  );
}
