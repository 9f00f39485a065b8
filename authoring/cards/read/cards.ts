import { callRejectionCodec } from "../../../engine/model/extensions/attributes.ts";
import { componentCodec } from "../../../engine/model/extensions/logic.ts";
import { copyCodec } from "../../../engine/model/extensions/people.ts";
import type { XmlElement } from "../../../engine/xml/document.ts";
import { isVendor } from "../../../engine/xml/namespaces.ts";
import type { Call, Card, Component, Delay } from "../design.ts";
import { draftJsonIn, Obstructed, plain, type Source } from "./source.ts";
import { readPeople, readStep } from "./steps.ts";

/** The card of one activity or event. */
export function readCard(source: Source, node: XmlElement): Card {
  if (node.name === "userTask") return readStep(source, node);
  const titled = { id: source.text(node, "id"), name: source.text(node, "name") };
  const people = node.name === "task" && readPeople(source, node, copyCodec);
  if (people) return { kind: "copy", ...titled, people };
  const component = node.name === "serviceTask" && source.own(node, componentCodec);
  const settings = component && (draftJsonIn(componentCodec.schema, component, node) as Component["settings"]);
  if (settings) return { kind: "component", ...titled, settings };
  const timer = node.name === "intermediateCatchEvent" && source.child(node, "timerEventDefinition");
  if (timer) return { kind: "delay", ...titled, wait: readWait(source, timer, node) };
  if (node.name === "callActivity") return { kind: "call", ...titled, ...readCall(source, node) };
  throw new Obstructed("element", node, node.name);
}

function readWait(source: Source, timer: XmlElement, node: XmlElement): Delay["wait"] {
  const time = source.take(timer.children[0]);
  const text = time?.text.trim() ?? "";
  const [, until] = /^\$\{(\?|\p{L}[\p{L}\p{N}_]*)\.toString\(\)\.substring\(0, 10\)\}$/u.exec(text) ?? [];
  if (time?.name === "timeDate" && until) return { until: until.replace("?", "") };
  const [, minutes, hours, days] = /^P(?:T(\?|[1-9]\d*)M|T(\?|[1-9]\d*)H|(\?|[1-9]\d*)D)$/.exec(text) ?? [];
  const length = minutes ?? hours ?? days;
  if (time?.name !== "timeDuration" || !length) throw new Obstructed("expression", node, text);
  if (minutes) return { length: Number(length), unit: "minutes" };
  return { length: Number(length), unit: hours ? "hours" : "days" };
}

function readCall(source: Source, node: XmlElement): Pick<Call, "process" | "inputs"> {
  if (!callRejectionCodec.parse(source.text(node, callRejectionCodec.name, isVendor)))
    throw new Obstructed("call", node);
  const inputs = source.extensions(node, "in", Infinity).map((mapping) => {
    const target = plain(source.text(mapping, "target"), node);
    const expression = source.text(mapping, "sourceExpression");
    const name = expression
      ? /^\$\{var:get\(([\p{L}\p{N}_]+)\)\}$/u.exec(expression)?.[1]
      : source.text(mapping, "source");
    if (target && (name || expression === "${null}")) return { target, source: name ?? "" };
    throw new Obstructed("setting", node, mapping.name);
  });
  return { process: plain(source.text(node, "calledElement"), node), inputs };
}
