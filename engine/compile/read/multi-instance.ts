import { extensionsIn } from "../../model/extensions/codec.ts";
import { approversCodec } from "../../model/extensions/people.ts";
import type { MultiInstance } from "../../model/graph.ts";
import type { Aggregation } from "../../model/mappings.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, child, extensions, vendorAttribute } from "../../xml/namespaces.ts";
import { readAsync } from "./async.ts";
import { fixed } from "./listeners.ts";
import type { Reader } from "./reader.ts";
import { refuseUnsupported } from "./unsupported.ts";

export function readMultiInstance(reader: Reader, activity: XmlElement): MultiInstance | undefined {
  const loop = child(activity, "multiInstanceLoopCharacteristics");
  if (!loop) return readStandardLoop(reader, activity);
  refuseUnsupported(reader, loop);
  const collection = vendorAttribute(loop, "collection") ?? child(loop, "loopDataInputRef")?.text.trim();
  const cardinality = child(loop, "loopCardinality")?.text.trim();
  if (!collection && !cardinality && !extensionsIn(activity, approversCodec).length) {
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
    collection: reader.expression(loop, collection, "collection"),
    cardinality: reader.expression(loop, cardinality),
    elementVariable: vendorAttribute(loop, "elementVariable") ?? (item && attribute(item, "name")),
    indexVariable: vendorAttribute(loop, "elementIndexVariable") ?? "loopCounter",
    completionCondition: reader.condition(child(loop, "completionCondition")),
    aggregations: [
      ...extensions(loop, "variableAggregation").flatMap((each) => readAggregation(reader, each) ?? []),
      ...readOutput(loop),
    ],
  };
}

function readStandardLoop(reader: Reader, activity: XmlElement): MultiInstance | undefined {
  const loop = child(activity, "standardLoopCharacteristics");
  if (!loop) return undefined;
  const condition = reader.condition(child(loop, "loopCondition"));
  const written = attribute(loop, "loopMaximum");
  if (written && !/^\d{1,9}$/.test(written))
    return reader.error("invalid-attribute", loop, "loopMaximum", `"${written}" is not a count.`);
  if (!condition && !written)
    return reader.warn(
      "ignored",
      loop,
      loop.name,
      "This loop has no loopCondition and no loopMaximum, so it runs once.",
    );
  const standard = {
    condition,
    testBefore: attribute(loop, "testBefore") === "true",
    maximum: written ? Number(written) : undefined,
  };
  return { async: readAsync(reader, loop), sequential: true, indexVariable: "loopCounter", aggregations: [], standard };
}

function readAggregation(reader: Reader, element: XmlElement): Aggregation | undefined {
  if (attribute(element, "class") ?? attribute(element, "delegateExpression"))
    return reader.unsupported(element, "An aggregator of your own");
  const targetOf = (each: XmlElement) =>
    reader.expression(each, attribute(each, "target") ?? attribute(each, "targetExpression"));
  const target = targetOf(element);
  if (!target) return reader.error("invalid-attribute", element, "target", "An aggregation needs a target.");
  const item = element.children.flatMap((variable) => {
    const name = attribute(variable, "source");
    const source = reader.expression(variable, attribute(variable, "sourceExpression")) ?? name;
    const key = targetOf(variable) ?? (name && fixed(name));
    return source && key
      ? { source, target: key }
      : (reader.error("invalid-attribute", variable, "source", "An aggregated variable needs a source and a target.") ??
          []);
  });
  const isSet = (name: string) => attribute(element, name) === "true";
  return {
    target,
    item,
    isOverview: isSet("createOverviewVariable"),
    isTransient: isSet("storeAsTransientVariable"),
    isolates: true,
  };
}

/** BPMN's own way, which Activiti follows. */
function readOutput(loop: XmlElement): Aggregation[] {
  const target = child(loop, "loopDataOutputRef")?.text.trim();
  const element = child(loop, "outputDataItem");
  const item = element && attribute(element, "name");
  return target && item
    ? [{ target: fixed(target), item, isOverview: false, isTransient: false, isolates: false }]
    : [];
}
