import { parseXml, XmlError } from "../../xml/document.ts";
import { attribute } from "../../xml/namespaces.ts";
import { wordsOf } from "./original.ts";

/** A file that is deployed beside the models and only kept, such as a decision table or a script. */
export interface SideFile {
  name: string;
  /** The ids of its decisions, if it is DMN. */
  decisions: string[];
  /** The same for two files that differ only in layout. */
  meaning: string;
}

export const isDmn = (name: string) => /\.dmn(11\.xml|\.xml)?$/i.test(name);

export function readSideFile({ name, bytes }: { name: string; bytes: Uint8Array }): SideFile {
  try {
    if (isDmn(name)) {
      const parts = parseXml(bytes).root.children.filter((part) => part.name !== "DMNDI");
      const decisions = parts.flatMap(
        (part) => (/^decision(Service)?$/.test(part.name) && attribute(part, "id")) || [],
      );
      return { name, decisions, meaning: JSON.stringify(wordsOf(parts)) };
    }
  } catch (error) {
    if (!(error instanceof XmlError)) throw error;
  }
  return { name, decisions: [], meaning: Buffer.from(bytes).toString("latin1").replaceAll("\r\n", "\n") };
}
