import type { Expression } from "../expressions/expression.ts";
import { namesSetByScript } from "./scripts.ts";

// Components as the engine runs them. `component-settings.ts` has them as a model writes them.

export interface Secret {
  secret: string;
}

/** Text whose values are kept apart from what was written around them, so that each can be escaped or bound. */
export type Template = (string | Expression | Secret)[];

export interface Named<Value = Expression> {
  name: string;
  value: Value;
}

/** One with no name gives whole lines. */
export interface Header extends Named<Template> {
  /** Its value is treated as a secret. */
  isSecure?: boolean;
}

interface Base<Type extends string> {
  kind: "component";
  type: Type;
  inputs: Named[];
  outputs: Named[];
  /** Other work has a result variable. A component has its outputs. */
  result?: undefined;
}

/** A table component is one too, once its settings have been turned into SQL. */
export interface SqlComponent extends Base<"sql" | "table"> {
  dataSource: string;
  statement: string;
  parameters: Expression[];
  maxRows: number;
  /** As far as its text shows. */
  writes: boolean;
}

/** For a task of Flowable's: the fields that do not go into the request or the mail, and the variables that it sets. */
export interface FlowableOptions {
  fields: Map<string, Expression>;
  sets: string[];
}

export interface HttpComponent extends Base<"http"> {
  method: Expression;
  url: Template;
  headers: Header[];
  json: Named<Template>[];
  body?: Template;
  acceptedStatuses: number[];
  flowable?: FlowableOptions;
}

export interface MailComponent extends Base<"mail"> {
  addresses: Partial<Record<"from" | "to" | "cc" | "bcc", Expression>>;
  subject?: Expression;
  headers: Header[];
  text?: Template;
  html?: Template;
  flowable?: FlowableOptions;
}

export interface ScriptComponent extends Base<"script"> {
  source: string;
  storesGlobals?: boolean;
  /** A script task's own way to keep the result. */
  keeps?: { name: string; local: boolean; transient: boolean };
}

export type Component = Base<"assign"> | SqlComponent | HttpComponent | MailComponent | ScriptComponent;

export const isSecret = (part: Template[number] | undefined): part is Secret =>
  typeof part === "object" && "secret" in part;

export const usesDatabase = (component: Component | undefined): component is SqlComponent =>
  component?.type === "sql" || component?.type === "table";

/** Whether it works within the request, and reaches no other system. */
export const onlyComputes = (component: Component | undefined) =>
  component?.type === "assign" || component?.type === "script";

export const callsOutside = (component: Component | undefined) => component !== undefined && !onlyComputes(component);

/** Whether running it twice would do something twice. */
export function writesOutside(component: Component): boolean {
  if (usesDatabase(component)) return component.writes;
  return component.type === "mail" || (component.type === "http" && component.method.fixedText !== "GET");
}

/** All that it evaluates between its inputs and its outputs. */
export function requestExpressionsOf(component: Component): Expression[] {
  if (usesDatabase(component)) return component.parameters;
  if (component.type !== "http" && component.type !== "mail") return [];
  const own =
    component.type === "http"
      ? [component.method, component.url, component.body, ...component.json.map(({ value }) => value)]
      : [...Object.values(component.addresses), component.subject, component.text, component.html];
  return [...own, ...component.headers.map(({ value }) => value), ...(component.flowable?.fields.values() ?? [])]
    .flat()
    .filter((part): part is Expression => typeof part === "object" && !isSecret(part));
}

/** Those that may be empty. An address or a recipient may not: the call would go elsewhere, or nowhere. */
function optionalExpressionsOf(component: Component): Set<unknown> {
  if (component.type === "mail") {
    const { addresses, subject, text = [], html = [] } = component;
    return new Set([addresses.cc, addresses.bcc, subject, ...text, ...html]);
  }
  if (component.type !== "http") return new Set();
  const { method, url, headers, json, body = [] } = component;
  // Any other method's query says what is changed or deleted, as its path does.
  const isQueryOptional = method.fixedText === "GET" || method.fixedText === "POST";
  const query = isQueryOptional ? url.findIndex((part) => typeof part === "string" && part.includes("?")) : -1;
  const pairs = [...headers, ...json].flatMap(({ value }) => value);
  return new Set([...(query < 0 ? [] : url.slice(query)), ...pairs, ...body]);
}

interface ComponentExpression {
  expression: Expression;
  /** The names that mean something of the component's own there. */
  locals: string[];
  mayBeEmpty?: boolean;
}

export function expressionsOfComponent(component: Component): ComponentExpression[] {
  const optional = optionalExpressionsOf(component);
  const inputs = ["idempotencyKey", ...component.inputs.map(({ name }) => name)];
  const afterwards = component.type === "assign" ? inputs : [...inputs, "result"];
  return [
    ...component.inputs.map(({ value }, index) => ({ expression: value, locals: inputs.slice(0, index + 1) })),
    ...requestExpressionsOf(component).map((expression) => ({
      expression,
      locals: inputs,
      mayBeEmpty: optional.has(expression),
    })),
    ...component.outputs.map(({ value }) => ({ expression: value, locals: afterwards })),
  ];
}

export function namesSetBy(component: Component): string[] {
  const outputs = component.outputs.map(({ name }) => name);
  if (component.type === "script") return [outputs, component.keeps?.name ?? [], namesSetByScript(component)].flat();
  return [...outputs, ...(("flowable" in component && component.flowable?.sets) || [])];
}
