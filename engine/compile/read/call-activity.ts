import { Expression } from "../../expressions/expression.ts";
import { callRejectionCodec } from "../../model/extensions/attributes.ts";
import type { CallActivity, FlowNode } from "../../model/graph.ts";
import type { Passing } from "../../model/mappings.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, vendorAttribute } from "../../xml/namespaces.ts";
import { readKeyMapping, readPassings } from "./mappings.ts";
import type { Reader } from "./reader.ts";

export function readCall(reader: Reader, element: XmlElement): Omit<CallActivity, keyof FlowNode> | undefined {
  const isSet = (name: string) => vendorAttribute(element, name) === "true";
  const expression = (name: string) => reader.expression(element, vendorAttribute(element, name));
  for (const name of [
    "caseRef",
    "calledElementTenantId",
    "variableMappingClass",
    "variableMappingDelegateExpression",
  ]) {
    if (vendorAttribute(element, name)) return reader.unsupported(element, `The attribute ${name}`);
  }
  const written = attribute(element, "calledElement");
  if (!written)
    return reader.error("invalid-attribute", element, "calledElement", "A call activity needs a calledElement.");

  const by = vendorAttribute(element, "calledElementBinding");
  let binding: CallActivity["binding"] = { by: "latest" };
  if (vendorAttribute(element, "calledElementType") === "id") binding = { by: "id" };
  else if (by === "deployment" || isSet("sameDeployment")) binding = { by: "deployment" };
  else if (by === "version" || by === "versionTag") {
    const name = by === "version" ? "calledElementVersion" : "calledElementVersionTag";
    const value = expression(name);
    if (!value) return reader.error("invalid-attribute", element, name, `A call by ${by} needs a ${name}.`);
    binding = { by, value };
  }

  const inherited: Passing[] = isSet("inheritVariables") ? [{ kind: "all", local: false }] : [];
  const outIsLocal = isSet("useLocalScopeForOutParameters");
  const called = reader.expression(element, written);
  return (
    called && {
      called,
      binding,
      mayFallBack: isSet("fallbackToDefaultTenant"),
      businessKey:
        expression("businessKey") ??
        readKeyMapping(reader, element) ??
        (isSet("inheritBusinessKey") ? new Expression("${execution.businessKey}") : undefined),
      rejectionEndsRequest: callRejectionCodec.read(element),
      idVariable: expression("idVariableName"),
      ins: [...inherited, ...readPassings(reader, element, "in")],
      outs: readPassings(reader, element, "out").map((out) => ({ ...out, local: out.local || outIsLocal })),
    }
  );
}
