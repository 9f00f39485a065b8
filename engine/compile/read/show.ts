import { extensionsIn } from "../../model/extensions/codec.ts";
import { type ShownVariable, showCodec } from "../../model/extensions/show.ts";
import type { XmlElement } from "../../xml/document.ts";
import type { Reader } from "./reader.ts";

export function readShown(reader: Reader, process: XmlElement): ShownVariable[] {
  const [element, second] = extensionsIn(process, showCodec);
  if (second) reader.error("invalid-attribute", second, second.tag, "A process has only one list of shown variables.");
  return (element && reader.json(element, "The list of shown variables", showCodec.read)?.variables) ?? [];
}
