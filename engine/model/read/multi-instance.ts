import type { MultiInstance } from "../graph.ts";
import { attribute, child, extensions, vendorAttribute } from "../namespaces.ts";
import type { XmlElement } from "../xml.ts";
import { readAsync } from "./async.ts";
import type { Reader } from "./reader.ts";
import { refuseUnsupported } from "./unsupported.ts";

export function readMultiInstance(reader: Reader, activity: XmlElement): MultiInstance | undefined {
  const loop = child(activity, "multiInstanceLoopCharacteristics");
  if (!loop) return undefined;
  refuseUnsupported(reader, loop);
  const collection = vendorAttribute(loop, "collection") ?? child(loop, "loopDataInputRef")?.text.trim();
  const cardinality = child(loop, "loopCardinality")?.text.trim();
  if (!collection && !cardinality && !extensions(activity, "approvers").length) {
    reader.error(
      "invalid-attribute",
      loop,
      "collection",
      "A multi-instance activity needs a collection or a loopCardinality.",
    );
  }
  const item = child(loop, "inputDataItem");
  return {
    async: readAsync(reader, loop),
    sequential: attribute(loop, "isSequential") === "true",
    collection: reader.expression(loop, collection),
    cardinality: reader.expression(loop, cardinality),
    elementVariable: vendorAttribute(loop, "elementVariable") ?? (item && attribute(item, "name")),
    indexVariable: vendorAttribute(loop, "elementIndexVariable") ?? "loopCounter",
    completionCondition: reader.condition(child(loop, "completionCondition")),
  };
}
