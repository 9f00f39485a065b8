import type { Expression } from "../../expressions/expression.ts";
import type { Parameter, Passing, Template } from "../../model/mappings.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, extensions, isVendor, vendorChildren } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

export function readParameters(reader: Reader, element: XmlElement, direction: "input" | "output"): Parameter[] {
  const parameters = extensions(element, "inputOutput").flatMap((each) =>
    vendorChildren(each, `${direction}Parameter`),
  );
  return parameters.flatMap((parameter) => {
    const name = attribute(parameter, "name");
    if (!name)
      return reader.error("invalid-attribute", parameter, "name", `An ${direction} parameter needs a name.`) ?? [];
    return { name, value: readContent(reader, parameter, name) };
  });
}

function readContent(reader: Reader, holder: XmlElement, name: string): Template {
  const [inner, second] = holder.children.filter(isVendor);
  if (second) reader.error("invalid-attribute", second, name, `The parameter "${name}" has more than one value.`);
  return inner ? readTemplate(reader, inner, name) : (reader.expression(holder, holder.text) ?? null);
}

function readTemplate(reader: Reader, element: XmlElement, name: string): Template {
  if (element.name === "list") return element.children.map((item) => readTemplate(reader, item, name));
  if (element.name === "script")
    return reader.script(element, attribute(element, "scriptFormat"), element.text, name) ?? null;
  if (element.name !== "map") return readContent(reader, element, name);
  return new Map(
    vendorChildren(element, "entry").flatMap((entry) => {
      const written =
        attribute(entry, "key") ?? reader.error("invalid-attribute", entry, "key", "A map's entry needs a key.");
      const key = reader.expression(entry, written);
      return key ? [[key, readContent(reader, entry, name)]] : [];
    }),
  );
}

export function readPassings(reader: Reader, element: XmlElement, direction: "in" | "out"): Passing[] {
  return extensions(element, direction).flatMap((mapping): Passing | [] => {
    const local = attribute(mapping, "local") === "true";
    if (attribute(mapping, "variables") === "all") return { kind: "all", local };
    // A mapping of the business key passes no variable.
    if (attribute(mapping, "businessKey")) return [];
    const target = reader.expression(mapping, attribute(mapping, "target") ?? attribute(mapping, "targetExpression"));
    const source = attribute(mapping, "source");
    const expression = reader.expression(mapping, attribute(mapping, "sourceExpression"));
    const transient = attribute(mapping, "transient") === "true";
    if (target && expression) return { kind: "expression", source: expression, target, local, transient };
    if (target && source) return { kind: "variable", source, target, local, transient };
    return reader.error("invalid-attribute", mapping, direction, `<${mapping.tag}> needs a source and a target.`) ?? [];
  });
}

export function readKeyMapping(reader: Reader, element: XmlElement): Expression | undefined {
  return reader.expression(
    element,
    extensions(element, "in").flatMap((each) => attribute(each, "businessKey") ?? [])[0],
  );
}
