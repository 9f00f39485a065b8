import { descendants, parseXml } from "../../../../engine/xml/document.ts";
import { attribute, namespaces } from "../../../../engine/xml/namespaces.ts";
import { plainText } from "../../../../server/processes/compare/plain.ts";
import { read } from "../../../support/reading.js";

/** Everything that the engine reads in a file. A flow with no id gets one in the editor, so flows go by their ends. */
export function readingOf(file) {
  const { processes, findings } = read(file);
  const withoutIds = ({ outgoing, defaultFlow, ...node }) => ({
    ...node,
    outgoing: outgoing.map((flow) => ({ ...flow, id: flow === defaultFlow })),
  });
  return {
    processes: processes.map(({ model }) => JSON.parse(plainText([model, [...model.nodes.values()].map(withoutIds)]))),
    findings: findings.map(({ rule, severity }) => `${severity} ${rule}`).sort(),
  };
}

const isForeign = ({ uri }) => uri !== "" && !/^http:\/\/www\.(omg|w3)\.org\//.test(uri);

const written = ({ uri, name, attributes, text, children }) => [
  `${uri} ${name}`,
  attributes.map((each) => `${each.uri} ${each.name}=${each.value}`).sort(),
  text.trim(),
  children.map(written),
];

/** Every extension of a file, whether or not the engine reads it, with the element that it is on. */
export function extensionsOf(file) {
  const on = (element) => [
    ...element.attributes.filter(isForeign).map(({ uri, name, value }) => `${uri} ${name}=${value}`),
    ...element.children
      .filter(({ name }) => name === "extensionElements")
      .flatMap(({ children }) => children.map((each, index) => JSON.stringify([index, written(each)]))),
  ];
  return descendants(parseXml(Buffer.from(file)).root)
    .filter(({ uri }) => uri === namespaces.bpmn)
    .flatMap((element) => on(element).map((extension) => `${attribute(element, "id") ?? element.name}: ${extension}`))
    .sort();
}
