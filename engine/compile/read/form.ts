import type { Field } from "../../forms/field.ts";
import { withoutPadding } from "../../forms/numbers.ts";
import { type FieldType, typeOf } from "../../forms/types/index.ts";
import { summaryFieldsCodec, titleFieldCodec } from "../../model/extensions/attributes.ts";
import { extensionsIn } from "../../model/extensions/codec.ts";
import { formCodec } from "../../model/extensions/form.ts";
import type { StartEvent } from "../../model/graph.ts";
import type { XmlElement } from "../../xml/document.ts";
import { attribute, extensions, vendorAttribute, vendorChildren } from "../../xml/namespaces.ts";
import type { Reader } from "./reader.ts";

const fieldTypes = new Map<string, FieldType>(
  Object.entries({
    string: "text",
    textarea: "long-text",
    bigtext: "long-text",
    long: "integer",
    integer: "integer",
    double: "number",
    number: "number",
    money: "money",
    boolean: "boolean",
    date: "date",
    enum: "choice",
    user: "person",
    users: "people",
  } as const),
);

const peersFieldsIn = (owner: XmlElement) => [
  ...extensions(owner, "formProperty"),
  ...extensions(owner, "formData").flatMap((data) => vendorChildren(data, "formField")),
];

const variableOf = (field: XmlElement) => attribute(field, "variable") ?? attribute(field, "id");

const isWithheld = (field: XmlElement) => ["readable", "writable"].every((name) => attribute(field, name) === "false");

/** The variables that a peer's form lets nobody read or write at this step. */
export const withheldAt = (step: XmlElement) =>
  new Set(
    peersFieldsIn(step)
      .filter(isWithheld)
      .flatMap((field) => variableOf(field) ?? []),
  );

/** Our own `form`, then Flowable's and Activiti's `formProperty` and Camunda's `formData`. */
export function readForm(reader: Reader, owner: XmlElement): Field[] {
  const formKey = vendorAttribute(owner, "formKey") ?? vendorAttribute(owner, "formRef");
  if (formKey) {
    reader.warn(
      "ignored",
      owner,
      formKey,
      `The form "${formKey}" is not in this file. The model's own fields are shown.`,
    );
  }
  const elements = peersFieldsIn(owner).filter((element) => !isWithheld(element));
  const own = readOwnForm(reader, owner);
  const others = elements.flatMap((element) => readField(reader, element) ?? []);
  for (const { name } of others.filter(({ name }) => own.some((field) => field.name === name)))
    reader.error("invalid-attribute", owner, name, `The field "${name}" is declared twice.`);
  return [...own, ...others];
}

export function readStartForm(
  reader: Reader,
  event: XmlElement,
): Pick<StartEvent, "form" | "declaresForm" | "titleField" | "summaryFields"> {
  const form = readForm(reader, event);
  const titleField = titleFieldCodec.read(event);
  const summaryFields = summaryFieldsCodec.read(event);
  const fieldNamed = (name: string) => form.find((field) => field.name === name);
  const warn = (name: string, message: string) => reader.warn("ignored", event, name, message);
  if (titleField && !/^(text|long-text|choice)$/.test(fieldNamed(titleField)?.type ?? ""))
    warn(titleField, `The title field "${titleField}" is not a text or a choice of the start form.`);
  for (const [index, name] of (summaryFields ?? []).entries()) {
    if (!fieldNamed(name)) warn(name, `The summary field "${name}" is not on the start form.`);
    else if (index >= 3) warn(name, `A summary has three fields, so "${name}" shows only in place of an empty one.`);
  }
  return { form, declaresForm: form.length > 0, titleField, summaryFields };
}

function readOwnForm(reader: Reader, owner: XmlElement): Field[] {
  const [element, second] = extensionsIn(owner, formCodec);
  if (!element) return [];
  if (second) reader.error("invalid-attribute", second, second.tag, "An element can have only one form.");
  return reader.json(element, "The form", formCodec.read) ?? [];
}

function readField(reader: Reader, element: XmlElement): Field | undefined {
  const name = variableOf(element);
  if (!name) return reader.error("missing-id", element, element.tag, `<${element.tag}> has no id.`);
  const typeName = attribute(element, "type") ?? "string";
  // Some frameworks keep a script for their own page in a field of this type.
  if (typeName === "javascript") return reader.warn("ignored", element, name, `The script in "${name}" is not run.`);
  const type = fieldTypes.get(typeName);
  if (!type)
    reader.warn("ignored", element, typeName, `The type "${typeName}" is unknown, so "${name}" is a text field.`);

  const constraints = readConstraints(reader, element);
  const limit = (constraint: string) =>
    /^-?\d+(\.\d+)?$/.test(constraints.get(constraint) ?? "") ? constraints.get(constraint) : undefined;
  const fixed = (attributeName: string) => {
    const value = attribute(element, attributeName);
    if (!value || !/[$#]\{/.test(value)) return value;
    return reader.warn(
      "ignored",
      element,
      value,
      `The ${attributeName} ${value} of the field "${name}" is not evaluated.`,
    );
  };
  fixed("expression");
  const options = vendorChildren(element, "value").map((option) => {
    const value = attribute(option, "id") ?? "";
    return { value, label: attribute(option, "name") ?? value };
  });
  const initial = fixed("default") ?? fixed("defaultValue");
  return {
    name,
    label: attribute(element, "label") ?? attribute(element, "name") ?? name,
    type: type ?? "text",
    ...(type === "number" && { mayBeMoney: true }),
    required: attribute(element, "required") === "true" || constraints.has("required"),
    editable: attribute(element, "writable") !== "false" && !constraints.has("readonly"),
    options: options.length ? options : undefined,
    initial: initial && type && typeOf({ type }).isNumber ? withoutPadding(initial) : initial,
    currency: /^[A-Z]{3}$/.exec(attribute(element, "currency") ?? "")?.[0],
    min: limit("min"),
    max: limit("max"),
    minLength: limit("minlength"),
    maxLength: limit("maxlength"),
  };
}

const knownConstraints = ["required", "readonly", "min", "max", "minlength", "maxlength"];

function readConstraints(reader: Reader, field: XmlElement): Map<string, string> {
  const constraints = new Map<string, string>();
  for (const element of vendorChildren(field, "validation").flatMap((each) => vendorChildren(each, "constraint"))) {
    const name = attribute(element, "name") ?? "";
    if (knownConstraints.includes(name)) constraints.set(name, attribute(element, "config") ?? "");
    else reader.unsupported(element, `The form constraint "${name}"`);
  }
  return constraints;
}
