import type { XmlElement } from "../../xml/document.ts";
import { attribute, namespaces, vendorAttribute } from "../../xml/namespaces.ts";
import { qualified } from "./codec.ts";

// The attributes that only we define. The peers' own, such as `assignee`, are read in any vendor's namespace.

export interface AttributeCodec<Value> {
  name: string;
  /** The text is empty where the element has no such attribute. */
  parse(text: string): Value;
  read(element: XmlElement): Value;
  /** To spread into an element's attributes. An empty text means that there is none. */
  write(value: Value): Record<string, string>;
}

interface Format<Value> {
  parse(text: string): Value;
  print(value: Value): string;
}

const text: Format<string | undefined> = { parse: (written) => written || undefined, print: (value) => value ?? "" };
const flag: Format<boolean> = { parse: (written) => written === "true", print: (isSet) => (isSet ? "true" : "") };
const names: Format<string[] | undefined> = {
  parse: (written) => written.match(/\S+/g) ?? undefined,
  print: (value) => value?.join(" ") ?? "",
};

const ourAttribute = (element: XmlElement, name: string) => attribute(element, name, namespaces.countersign);

function codec<Value>(name: string, { parse, print }: Format<Value>, find = ourAttribute): AttributeCodec<Value> {
  return {
    name,
    parse,
    read: (element) => parse(find(element, name) ?? ""),
    write: (value) => ({ [qualified(name)]: print(value) }),
  };
}

export const endOutcomes = ["approved", "rejected", "completed"] as const;

/** On an end event: how the request ends there, if not by its votes. One of `endOutcomes`. */
export const outcomeCodec = codec("outcome", text);

/** On a start event: the field that titles a request. */
export const titleFieldCodec = codec("titleField", text);

/** On a start event: the fields that lists show. */
export const summaryFieldsCodec = codec("summaryFields", names);

/** On a task that writes to another system: whether it may run again for one request. */
export const repeatableCodec = codec("repeatable", flag);

/** On a call activity: whether the called process's rejection ends its caller. A peer's namespace will do too. */
export const callRejectionCodec = codec("rejectionEndsRequest", flag, vendorAttribute);
