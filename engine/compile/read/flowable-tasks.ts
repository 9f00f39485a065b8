import { Expression } from "../../expressions/expression.ts";
import type {
  Component,
  FlowableOptions,
  HttpComponent,
  MailComponent,
  Named,
  Template,
} from "../../model/component.ts";
import type { XmlElement } from "../../xml/document.ts";
import { child, extensions } from "../../xml/namespaces.ts";
import { readFields } from "./listeners.ts";
import type { Reader } from "./reader.ts";
import { readTemplate, readValue } from "./templates.ts";

// Flowable's HTTP and mail tasks. It reads every field as an expression, whether or not it is written as one.

type Fields = Map<string, string>;

export function fieldsOf(task: XmlElement): Fields {
  const holder = child(task, "extensionElements");
  const fields = [...(holder ? readFields(holder) : [])];
  return new Map(fields.flatMap(([name, { text }]) => (text ? [[name, text] as const] : [])));
}

/** Any other HTTP or mail task names Java code or lacks what it needs, and an admin must bind it. */
export function canRunAsItIs(task: XmlElement, type: string | undefined): boolean {
  if (type !== "http" && type !== "mail") return false;
  const fields = fieldsOf(task);
  const has = (...names: string[]) => names.some((name) => fields.has(name));
  if (type === "mail")
    return has("to", "cc", "bcc") && has("text", "html", "textVar", "htmlVar") && !has("attachments");
  const hasHandler = ["httpRequestHandler", "httpResponseHandler"].some((name) => extensions(task, name).length);
  return has("requestMethod") && has("requestUrl") && !hasHandler;
}

export function readFlowableTask(reader: Reader, task: XmlElement, type: string | undefined): Component {
  return (type === "http" ? readHttp : readMail)(reader, task, fieldsOf(task));
}

const base = { kind: "component", inputs: [] as Named[], outputs: [] as Named[] } as const;

const httpOptions = [
  "requestTimeout",
  "requestBodyEncoding",
  "disallowRedirects",
  "failStatusCodes",
  "handleStatusCodes",
  "ignoreException",
  "saveRequestVariables",
  "saveResponseParameters",
  "saveResponseParametersTransient",
  "saveResponseVariableAsJson",
  "responseVariableName",
  "resultVariablePrefix",
];

function readHttp(reader: Reader, task: XmlElement, fields: Fields): HttpComponent {
  const template = (written = "") => readTemplate(reader, task, written, { secrets: true });
  const secure = headersIn(fields.get("requestSecureHeaders"), template);
  const prefix = fields.get("resultVariablePrefix") ?? reader.elementId;
  const suffixes = [
    "ErrorMessage",
    ...["Body", "StatusCode", "Reason", "Headers", "Protocol"].map((name) => `Response${name}`),
    ...["Method", "Url", "Headers", "Body"].map((name) => `Request${name}`),
  ];
  const sets = [fields.get("responseVariableName") ?? [], suffixes.map((suffix) => prefix + suffix)].flat();
  return {
    ...base,
    type: "http",
    method: readValue(reader, task, fields.get("requestMethod") ?? ""),
    url: template(fields.get("requestUrl")),
    headers: [
      ...headersIn(fields.get("requestHeaders"), template),
      ...secure.map((header) => ({ ...header, isSecure: true })),
    ],
    json: [],
    body: fields.has("requestBody") ? template(fields.get("requestBody")) : undefined,
    acceptedStatuses: [],
    flowable: optionsOf(reader, task, fields, httpOptions, sets),
  };
}

function readMail(reader: Reader, task: XmlElement, fields: Fields): MailComponent {
  const template = (written: string) => readTemplate(reader, task, written);
  const value = (name: string) => readValue(reader, task, fields.get(name) ?? "");
  const body = (name: string): Template | undefined => {
    const [variable, written] = [fields.get(`${name}Var`), fields.get(name)];
    // Flowable evaluates that variable's content, which would let whoever typed it run expressions.
    if (variable) return [new Expression(variable, { kind: "name", name: variable })];
    return written ? template(written) : undefined;
  };
  const sets = [fields.get("exceptionVariableName") ?? []].flat();
  return {
    ...base,
    type: "mail",
    addresses: { from: value("from"), to: value("to"), cc: value("cc"), bcc: value("bcc") },
    subject: value("subject"),
    headers: headersIn(fields.get("headers"), template),
    text: body("text"),
    html: body("html"),
    flowable: optionsOf(reader, task, fields, ["ignoreException", "exceptionVariableName"], sets),
  };
}

function optionsOf(reader: Reader, task: XmlElement, all: Fields, names: string[], sets: string[]): FlowableOptions {
  const given = [...all].filter(([name]) => names.includes(name));
  return { fields: new Map(given.map(([name, written]) => [name, readValue(reader, task, written)])), sets };
}

/** The lines are split before they are evaluated, so a value cannot add one. */
function headersIn(written: string | undefined, template: (written: string) => Template): Named<Template>[] {
  const lines = written?.split("\n").flatMap((line) => line.trim() || []) ?? [];
  return lines.map((line) => {
    const [, name = "", value = line] = /^([\w-]+)\s*:\s*(.*)$/.exec(line) ?? [];
    return { name, value: template(value) };
  });
}
