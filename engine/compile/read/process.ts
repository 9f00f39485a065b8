import { grouped } from "../../base/grouped.ts";
import { remembered } from "../../base/remembered.ts";
import { spendEffort } from "../../model/analysis.ts";
import { type ProcessModel, startsOf, triggerOf } from "../../model/graph.ts";
import { descendants, type XmlElement } from "../../xml/document.ts";
import { attribute, children, vendorAttribute } from "../../xml/namespaces.ts";
import { readPriority } from "./async.ts";
import { type Graph, readChildren } from "./container.ts";
import { readData } from "./data-objects.ts";
import { readLogicFlow } from "./logic-flow.ts";
import { documentationOf, readElement } from "./node.ts";
import type { Reader } from "./reader.ts";
import { readShown } from "./show.ts";
import { readTranslations } from "./translations.ts";
import { refuseUnsupportedExtensions, warnOfUnusedSettings } from "./unsupported.ts";

export function readProcess(reader: Reader, process: XmlElement): ProcessModel {
  refuseUnsupportedExtensions(reader, process);
  warnOfUnusedSettings(reader, process);
  const graph: Graph = { nodes: new Map(), flows: [], refused: new Set() };
  const container = { children: readChildren(reader, process, undefined, graph), data: readData(reader, process) };
  readCompensation(reader, process, graph);
  const starts = startsOf(container);
  const element = readElement(reader, process);
  const pool = collaborationsIn(reader.root).pools.get(element.id)?.[0];
  return {
    ...element,
    name: element.name ?? (pool && attribute(pool, "name")),
    ...container,
    documentation: documentationOf(process),
    executable: attribute(process, "isExecutable") !== "false",
    dialect: reader.dialect,
    nodes: graph.nodes,
    flows: graph.flows,
    start:
      starts.find(({ trigger }) => !trigger) ?? starts.find(({ trigger }) => trigger?.kind === "timer") ?? starts[0],
    shown: readShown(reader, process),
    translations: readTranslations(reader, process),
    jobPriority: readPriority(reader, process, "jobPriority"),
    taskPriority: readPriority(reader, process, "taskPriority"),
    listing: readListing(reader, process),
    hasConditionalEvents: [...graph.nodes.values()].some((node) => triggerOf(node)?.kind === "conditional"),
    ...readLogicFlow(reader, process, [...graph.nodes.values()]),
    hostCode: [],
    unbound: [],
    routeFields: [],
    needsManager: false,
  };
}

const associationsIn = (element: XmlElement) => descendants(element).filter(({ name }) => name === "association");

const collaborationsIn = remembered((root: XmlElement) => {
  const collaborations = children(root, "collaboration");
  const pools = collaborations.flatMap((each) => children(each, "participant"));
  return {
    pools: grouped(pools, (each) => attribute(each, "processRef")),
    associations: collaborations.flatMap(associationsIn),
  };
});

function readListing(reader: Reader, process: XmlElement): ProcessModel["listing"] {
  const [, days] = /^P?(\d{1,9})D?$/.exec(vendorAttribute(process, "historyTimeToLive") ?? "") ?? [];
  return {
    category: attribute(reader.root, "targetNamespace"),
    versionTag: vendorAttribute(process, "versionTag"),
    historyDays: days === undefined ? undefined : Number(days),
    startableInTasklist: vendorAttribute(process, "isStartableInTasklist") !== "false",
  };
}

/** An association from a compensation boundary event names the handler. Editors put it at any depth. */
function readCompensation(reader: Reader, process: XmlElement, { nodes }: Graph): void {
  const { associations } = collaborationsIn(reader.root);
  spendEffort(5 * associations.length);
  for (const association of [...associationsIn(process), ...associations]) {
    const [source, target] = ["sourceRef", "targetRef"].map((end) => nodes.get(attribute(association, end) ?? ""));
    if (source?.type === "boundaryEvent" && source.trigger.kind === "compensate" && source.attachedTo && target) {
      source.attachedTo.compensation = target;
    }
  }
}
