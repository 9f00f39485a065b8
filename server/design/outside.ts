import { attribute, children, extensions, namespaces, vendorAttribute } from "../../engine/model/namespaces.ts";
import { descendants, parseXml, type XmlElement } from "../../engine/model/xml.ts";
import { Refusal } from "../../engine/refusal.ts";

function staysInside({ text }: XmlElement): boolean {
  try {
    return ["assign", "script"].includes(JSON.parse(text).type);
  } catch {
    return false;
  }
}

function reachesOutside(element: XmlElement): boolean {
  if (element.uri !== namespaces.bpmn) return false;
  if (element.name === "callActivity") return true;
  const isTyped = vendorAttribute(element, "type") !== undefined;
  return element.name.endsWith("Task") && (isTyped || !extensions(element, "component").every(staysInside));
}

const idle = ["incoming", "outgoing", "documentation"];

/** What an element says, however an editor has laid it out. */
function meaningOf({ uri, name, attributes, children, text }: XmlElement): unknown {
  const written = attributes.map((each) => JSON.stringify([each.uri, each.name, each.value])).sort();
  return [uri, name, written, text.trim(), children.filter((each) => !idle.includes(each.name)).map(meaningOf)];
}

function outsideWork(bytes: Uint8Array, key: string): Map<string, XmlElement> {
  const process = children(parseXml(bytes).root, "process").filter((each) => attribute(each, "id") === key);
  const found = process.flatMap(descendants).filter(reachesOutside);
  return new Map(found.map((element) => [JSON.stringify(meaningOf(element)), element]));
}

/** A process's own admin may keep or remove what reaches outside it, and no more. */
export function refuseNewReach(key: string, published: Uint8Array, drafted: Uint8Array): void {
  const allowed = outsideWork(published, key);
  for (const [meaning, element] of outsideWork(drafted, key)) {
    if (allowed.has(meaning)) continue;
    const name = attribute(element, "name") ?? attribute(element, "id");
    const message = `Only a tenant's admin can add or change "${name}", because it reaches outside the process.`;
    throw new Refusal("reaches-outside", message, { element: name });
  }
}
