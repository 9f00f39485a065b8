import { parse } from "../engine/expressions/parser.ts";
import { ExpressionError, type Syntax } from "../engine/expressions/syntax.ts";
import { extensionsIn, jsonIn } from "../engine/model/extensions/codec.ts";
import { policyCodec, type WrittenPolicy } from "../engine/model/extensions/policy.ts";
import { stepCodec } from "../engine/model/extensions/step.ts";
import type { Finding, FindingRule } from "../engine/model/finding.ts";
import {
  descendants,
  escapeXml,
  parseXmlText,
  type Splice,
  splice,
  type XmlDocument,
  type XmlElement,
  XmlError,
} from "../engine/xml/document.ts";
import { attribute, child, children, namespaces } from "../engine/xml/namespaces.ts";
import { reordered } from "./cards/edits.ts";
import { cutOffIn } from "./cards/tiers.ts";
import { extend, extensionXml, insertInto, replacing } from "./edits/user-task.ts";

// The findings that have one sure remedy, each as an edit that leaves the rest of the file as it was written. None
// takes an approver or a guard away: those are choices, and their findings only lead to the place.

export type MendKind = "share" | "end-on-rejection" | "move-ahead" | "ask" | "default" | "expression" | "completion";

export interface Mend {
  kind: MendKind;
  /** Gives the mended file. `person` is for "ask". */
  apply(person?: string): string;
}

interface Place {
  document: XmlDocument;
  element: XmlElement;
  /** The process or subprocess that holds it. */
  parent: XmlElement;
  subject: string;
}

type Mender = (place: Place) => { kind: MendKind; edits(person: string): Splice[] } | undefined;

/** Undefined if the change has been made, or the step's policy is not one of ours. */
function onPolicy(kind: MendKind, task: XmlElement, change: (policy: WrittenPolicy) => Partial<WrittenPolicy>) {
  const [listener] = extensionsIn(task, policyCodec);
  const policy = listener && policyCodec.read(listener);
  if (!listener || !policy?.settings) return undefined;
  const changed = { ...policy, ...change(policy) };
  if (JSON.stringify(changed) === JSON.stringify(policy)) return undefined;
  return { kind, edits: () => [replacing(listener, extensionXml(policyCodec.write(changed)))] };
}

const askInstead: Mender = ({ document, element }) => {
  const [written] = extensionsIn(element, stepCodec);
  const json = written ? jsonIn(written) : {};
  const settings = json && typeof json === "object" ? stepCodec.withDefaults(json) : undefined;
  if (settings?.whenNobody.kind !== "wait") return undefined;
  const edits = (person: string) => {
    const xml = extensionXml(stepCodec.write({ ...settings, whenNobody: { kind: "ask", person } }));
    return written ? [replacing(written, xml)] : extend(document, element, xml);
  };
  return { kind: "ask", edits };
};

function syntaxOf(source: string): Syntax | undefined {
  try {
    return parse(source);
  } catch (error) {
    if (error instanceof ExpressionError) return undefined;
    throw error;
  }
}

const conditionOf = (flow: XmlElement) => child(flow, "conditionExpression")?.text.trim() ?? "";

const sourceOf = ({ element, parent }: Place) =>
  parent.children.find((each) => attribute(each, "id") === attribute(element, "sourceRef"));

/** To the nearest earlier place where it can be taken, and cuts off no flow that could be. */
const moveAhead: Mender = (place) => {
  const { document, element, parent } = place;
  const gateway = sourceOf(place);
  const flows = children(parent, "sequenceFlow").filter(
    (flow) =>
      gateway &&
      attribute(flow, "sourceRef") === attribute(gateway, "id") &&
      attribute(flow, "id") !== attribute(gateway, "default"),
  );
  const tests = flows.flatMap((flow) => syntaxOf(conditionOf(flow) || "${true}") ?? []);
  const from = flows.indexOf(element);
  const moved = tests[from];
  if (!moved || tests.length < flows.length) return undefined;
  const before = cutOffIn(tests);
  if (!before.includes(moved)) return undefined;
  const to = [...flows.keys()]
    .slice(0, from)
    .findLast((at) => cutOffIn(reordered(tests, from, at)).every((test) => test !== moved && before.includes(test)));
  if (to === undefined) return undefined;
  const texts = reordered(flows, from, to).map(({ start, end }) => document.text.slice(start, end));
  return { kind: "move-ahead", edits: () => flows.map((flow, index) => replacing(flow, texts[index] ?? "")) };
};

const makeDefault: Mender = (place) => {
  const { element } = place;
  const [source, blank] = [sourceOf(place), child(element, "conditionExpression")];
  const mayHaveOne = source && /^(exclusive|inclusive)Gateway$/.test(source.name);
  if (!mayHaveOne || !blank || conditionOf(element) || attribute(source, "default") !== undefined) return undefined;
  const end = source.start + source.tag.length + 1;
  const text = ` default="${escapeXml(attribute(element, "id") ?? "")}"`;
  return { kind: "default", edits: () => [{ start: end, end, text }, replacing(blank, "")] };
};

/** Only for a comparison. A lone word, such as "yes", was hardly meant as a variable. */
const makeExpression: Mender = ({ document, element }) => {
  const condition = child(element, "conditionExpression");
  const expression = `\${${conditionOf(element)}}`;
  if (!condition || /[$#]\{/.test(conditionOf(element)) || syntaxOf(expression)?.kind !== "binary") return undefined;
  const [opening, closing] = insertInto(document, condition, "", "");
  if (!opening || !closing) return undefined;
  return { kind: "expression", edits: () => [{ start: opening.end, end: closing.start, text: escapeXml(expression) }] };
};

const dropCompletion: Mender = ({ element, subject }) => {
  const loop = child(element, "multiInstanceLoopCharacteristics");
  const unused = loop && subject === "completionCondition" ? child(loop, subject) : undefined;
  return unused && { kind: "completion", edits: () => [replacing(unused, "")] };
};

const menders: Partial<Record<FindingRule, Mender>> = {
  "rounded-share": ({ element, subject }) =>
    onPolicy("share", element, ({ settings }) => ({ settings: { ...(settings as object), share: subject } })),
  "rejection-continues": ({ element }) => onPolicy("end-on-rejection", element, () => ({ rejectionEndsRequest: true })),
  "no-manager": askInstead,
  "no-department-head": askInstead,
  "flow-never-taken": moveAhead,
  "empty-condition": makeDefault,
  "invalid-condition": makeExpression,
  ignored: dropCompletion,
};

/** Reads a file once, for all its findings. They may be of an earlier save, so each is tried on the file as it is now. */
export function mendsIn(xml: string): (finding: Finding) => Mend | undefined {
  let places: Map<string | undefined, Omit<Place, "subject">> | undefined;
  return ({ rule, elementId, subject }) => {
    const mender = menders[rule];
    if (!mender || !elementId) return undefined;
    places ??= placesIn(xml);
    const place = places.get(elementId);
    const found = place && mender({ ...place, subject });
    return found && { kind: found.kind, apply: (person = "") => splice(place.document, found.edits(person)) };
  };
}

function placesIn(xml: string) {
  try {
    const document = parseXmlText(xml);
    const parents = descendants(document.root).filter(({ uri }) => uri === namespaces.bpmn);
    return new Map(
      parents.flatMap((parent) =>
        parent.children
          .filter(({ uri }) => uri === namespaces.bpmn)
          .map((element) => [attribute(element, "id"), { document, element, parent }] as const),
      ),
    );
  } catch (error) {
    if (error instanceof XmlError) return new Map();
    throw error;
  }
}
