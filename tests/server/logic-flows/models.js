import { element, extensions } from "../../support/models.js";

const asText = (text) => `<![CDATA[${text}]]>`;

export const scriptTask = (id, source, attributes = {}) =>
  element("scriptTask", { id, scriptFormat: "javascript", ...attributes }, element("script", {}, asText(source)));

export const scriptListener = (tag, event, source, prefix = "flowable") =>
  element(
    `${prefix}:${tag}`,
    { event },
    element(`${prefix}:script`, { [prefix === "camunda" ? "scriptFormat" : "language"]: "javascript" }, asText(source)),
  );

const settingsIn = (tag, settings) => extensions(element(`countersign:${tag}`, {}, asText(JSON.stringify(settings))));

/** `outputs` and the other lists of pairs are given as objects. */
export function component(id, settings, attributes = {}) {
  const entries = Object.entries(settings).map(([key, given]) => [
    key,
    ["inputs", "outputs", "headers", "json"].includes(key)
      ? Object.entries(given).map(([name, value]) => ({ name, value }))
      : given,
  ]);
  return element("serviceTask", { id, ...attributes }, settingsIn("component", Object.fromEntries(entries)));
}

export const withFlowSettings = (xml, settings) =>
  xml.replace(/<process [^>]*>/, (tag) => tag + settingsIn("flow", settings));
