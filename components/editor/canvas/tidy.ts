import { prefixOf, startTagEnd } from "@/authoring/edits/user-task.ts";
import { standardNameOf, typeImpliedBy } from "@/engine/model/extensions/logic.ts";
import { descendants, escapeXml, type Splice, type XmlDocument, type XmlElement } from "@/engine/xml/document.ts";
import { attribute, namespaces } from "@/engine/xml/namespaces.ts";
import { aliasOf } from "./ids.ts";

const isStandard = ({ uri }: XmlElement) => uri === namespaces.bpmn || uri === namespaces.diagram;
const holdsId = (name: string) => /^(id|default|bpmnElement|incoming|outgoing|\w+Ref)$/.test(name);
const isTrueUnlessFalse = (name: string) => /^(isExecutable|cancelActivity|isInterrupting)$/.test(name);

/** Writes every attribute as the engine reads it. moddle's parser is stricter, and drops an element over a space. */
export function tidying(document: XmlDocument): Splice[] {
  const elements = [document.root, ...descendants(document.root)];
  const ids = new Set(elements.filter(isStandard).map((each) => attribute(each, "id")));
  const tidy = (name: string, value: string) => {
    if (holdsId(name) && ids.has(value.trim())) return aliasOf(value.trim());
    return isTrueUnlessFalse(name) ? String(value.trim() !== "false") : value;
  };
  return elements.flatMap((element): Splice[] => {
    const { start, end, tag, name, text } = element;
    if (isStandard(element) && holdsId(name) && ids.has(text.trim()))
      return [{ start, end, text: `<${tag}>${tidy(name, text)}</${tag}>` }];
    const values = element.attributes.map(({ value }) => value);
    const startTag = document.text.slice(start, startTagEnd(document, element));
    return [...startTag.matchAll(/([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/g)].map(
      ({ 0: written, 1: key = "", 2: quoted, index }) => {
        const value = /^xmlns(:|$)/.test(key) ? undefined : values.shift();
        const clean =
          value === undefined
            ? quoted
            : `"${escapeXml(isStandard(element) ? tidy(key, value) : value).replaceAll("\r", "&#13;")}"`;
        return { start: start + index, end: start + index + written.length, text: `${key}=${clean}` };
      },
    );
  });
}

/** The engine also takes `<SQLTask>` and the like, which BPMN does not have. As a task's `type` they mean the same. */
export function standardizing({ root, text }: XmlDocument): Splice[] {
  const containers = descendants(root).filter(({ name }) => /^(process|subProcess|transaction)$/.test(name));
  return containers.flatMap((container) =>
    container.children
      .filter(({ name }) => typeImpliedBy(name))
      .flatMap((task) => {
        const { start, end, tag, name } = task;
        const standard = prefixOf(container) + standardNameOf(task);
        const opening = `<${standard} xmlns:ours="${namespaces.countersign}" ours:type="${name}"`;
        const closing = text.endsWith("/>", end)
          ? []
          : { start: text.lastIndexOf("</", end - 1), end, text: `</${standard}>` };
        return [{ start, end: start + tag.length + 1, text: opening }, closing].flat();
      }),
  );
}
