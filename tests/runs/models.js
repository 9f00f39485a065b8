import { element } from "../support/models.js";

const asText = (text) => `<![CDATA[${text}]]>`;

export const scriptTask = (id, source, attributes = {}) =>
  element("scriptTask", { id, scriptFormat: "javascript", ...attributes }, element("script", {}, asText(source)));

export const scriptListener = (tag, event, source, prefix = "flowable") =>
  element(
    `${prefix}:${tag}`,
    { event },
    element(`${prefix}:script`, { [prefix === "camunda" ? "scriptFormat" : "language"]: "javascript" }, asText(source)),
  );
