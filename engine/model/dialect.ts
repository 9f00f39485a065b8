import { descendants, type XmlElement } from "../xml/document.ts";
import { namespaces } from "../xml/namespaces.ts";

const columns = ["flowable", "camunda", "countersign"] as const;

/** Only what the peers disagree on: Flowable's way (Activiti's too), Camunda's, and ours. docs/bpmn.md explains each row. */
const table = {
  // Order of work
  finishesOnePathFirst: [false, true, false],
  assignmentBeforeCreate: [true, false, true],
  flowsBeforeEndListeners: [false, true, false],
  // Multi-instance
  asyncHoldsEachInstance: [true, false, true],
  listenersOnLoopAsWhole: [true, false, true],
  completionSeesInstance: [false, true, false],
  // Gateways
  inclusiveJoinFiresWhenFull: [false, true, true],
  // Events
  startsAtFirstEvent: [true, false, true],
  uncaughtErrorEndsPath: [false, true, false],
  outMappingsOnThrow: [false, true, false],
  eventSubProcessesStopWithMainPath: [true, false, false],
  escalationSubProcessInterrupts: [false, true, true],
  compensationWaits: [false, true, true],
  // Jobs
  retryWait: ["PT10S", "PT0S", "PT10S"],
  cyclesCountBack: ["never", "always", "counted"],
  cyclesFireAtLastEnd: [false, true, false],
  // Deployment
  refusesRivalCatches: [false, true, true],
  refusesUnguardedChoices: [false, true, false],
  refusesLooseEnds: [false, true, false],
} satisfies Record<string, [boolean, boolean, boolean] | [string, string, string]>;

export type Dialect = { [Row in keyof typeof table]: (typeof table)[Row][0] extends boolean ? boolean : string } & {
  name: (typeof columns)[number];
};

function column(name: Dialect["name"]): Dialect {
  const rows = Object.entries(table).map(([row, values]) => [row, values[columns.indexOf(name)]]);
  return { ...Object.fromEntries(rows), name };
}

/** By the vendor namespaces that the process uses or, if it uses none, that its file declares. */
export function dialectOf(root: XmlElement, process: XmlElement): Dialect {
  const elements = [process, ...descendants(process)];
  const used = elements.flatMap((element) => [element, ...element.attributes]).map(({ uri }) => uri);
  const declared = root.declares.includes(namespaces.countersign) ? [] : [...root.declares, ...process.declares];
  for (const uris of [new Set(used), new Set(declared)]) {
    if (uris.has(namespaces.flowable)) return column("flowable");
    if (uris.has(namespaces.camunda)) return column("camunda");
    if (uris.has(namespaces.activiti)) return column("flowable");
  }
  return column("countersign");
}
