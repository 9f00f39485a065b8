import { randomBytes } from "node:crypto";
import { limits } from "../../../engine/base/limits.ts";
import { Refusal } from "../../../engine/base/refusal.ts";
import { readDefinitions } from "../../../engine/compile/read/definitions.ts";
import { escapeXml, parseXml, splice, type XmlDocument, XmlError } from "../../../engine/xml/document.ts";
import { attribute, children, namespaces } from "../../../engine/xml/namespaces.ts";
import type { Context } from "../../platform/context.ts";
import { declaredIn } from "./known-fields.ts";
import { isOwnFile } from "./unfinished.ts";

/** A draft's text as a UTF-8 file. Its declaration may still name the encoding, such as GBK, that it was decoded from. */
export const bytesOf = (xml: string) =>
  Buffer.from(xml.replace(/^(\uFEFF?<\?xml[^>]*encoding\s*=\s*["'])[^"']*/, "$1UTF-8"));

/** A draft may be unfinished, but no editor could open it again unless it is BPMN with a process. */
export function openFile({ engine: { registry } }: Context, bytes: Uint8Array, key?: string) {
  const document = bytes.length > limits.modelBytes ? undefined : documentOf(bytes);
  const processes = document?.root.name === "definitions" ? children(document.root, "process") : [];
  const main =
    processes.find((each) => attribute(each, "id") === key) ??
    processes.find((each) => attribute(each, "isExecutable") !== "false") ??
    processes[0];
  if (!document || !main) {
    const { findings } = readDefinitions(bytes, registry);
    throw new Refusal("invalid-model", findings[0]?.message ?? "The file has no process.", { findings });
  }
  const id = attribute(main, "id") ?? "";
  // The key that our editors make up would mean nothing to anyone.
  const name = attribute(main, "name") ?? (isOwnFile(document.root, main) ? "" : id);
  return { xml: splice(document, []), key: id, name, fields: declaredIn(document, id) };
}

function documentOf(bytes: Uint8Array): XmlDocument | undefined {
  try {
    return parseXml(bytes);
  } catch (error) {
    if (error instanceof XmlError) return undefined;
    throw error;
  }
}

export function blankFile(name: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<definitions xmlns="${namespaces.bpmn}" xmlns:countersign="${namespaces.countersign}" targetNamespace="${namespaces.countersign}">
  <process id="process-${randomBytes(4).toString("hex")}" name="${escapeXml(name)}" isExecutable="true">
    <startEvent id="start" countersign:initiator="requester" />
  </process>
</definitions>
`;
}
