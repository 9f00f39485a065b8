import { readDefinitions } from "../../engine/compile/read/definitions.ts";
import { Registry } from "../../engine/model/plugins.ts";

/** Reads a file, given as text or bytes, with no database. */
export const read = (file, plugins = []) => readDefinitions(Buffer.from(file), new Registry(plugins));

export const errorsIn = (file) => read(file).findings.filter(({ severity }) => severity === "error");

export const lineOf = (xml, text) => xml.slice(0, xml.indexOf(text)).split("\n").length;

/** A file whose only Chinese is 审批, in GBK and declared so. Node decodes GBK but cannot encode it. */
export function inGbk(xml) {
  return Buffer.from(xml.replace("UTF-8", "GBK").replaceAll("审批", "\xC9\xF3\xC5\xFA"), "latin1");
}
