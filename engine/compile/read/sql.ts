import type { SqlComponent } from "../../model/component.ts";
import type { ComponentSettings } from "../../model/component-settings.ts";
import type { XmlElement } from "../../xml/document.ts";
import type { Reader } from "./reader.ts";
import { isExpression, readTemplate, readValue } from "./templates.ts";

type Sql = Pick<SqlComponent, "statement" | "parameters" | "writes">;
type Settings<Type> = Extract<ComponentSettings, { type: Type }>;

/** PostgreSQL's strings, quoted names and comments. */
const quoted = /\be'(?:[^'\\]|\\.|'')*'|'[^']*'|"[^"]*"|--[^\n\r]*|\/\*.*?\*\/|\$([a-z_]\w*|)\$.*?\$\1\$/gis;

/** Any other kind of statement would end the transaction, or leave something on a connection that other flows use next. */
const allowed = ["select", "with", "values", "table", "insert", "update", "delete", "merge", "call"];

export function readStatement(reader: Reader, at: XmlElement, settings: Settings<"sql">): Sql {
  const template = readTemplate(reader, at, settings.statement);
  const parameters = template.filter(isExpression);
  const statement = template.map((part) => (isExpression(part) ? `$${parameters.indexOf(part) + 1} ` : part)).join("");
  const bare = statement.replace(quoted, " ").toLowerCase();
  const bound = bare.match(/(?<![\w$])\$\d+/g) ?? [];
  const refuse = (reason: string) => reader.error("invalid-attribute", at, "statement", `Its statement ${reason}.`);
  if (!template.length) return { statement, parameters, writes: false };
  if (bound.length < parameters.length)
    refuse(`has \${…} inside quotes or a comment. Leave out the quotes: each is bound as a value`);
  else if (bound.length > parameters.length) refuse(`has a parameter such as $1. Write each value as \${…}`);
  else if (/;\s*[^\s;]/.test(bare)) refuse("is more than one. Give each a component of its own");
  else if (!allowed.includes(/^[\s(]*([a-z]+)/.exec(bare)?.[1] ?? "") || /\/\*|\*\//.test(bare))
    refuse(`must begin with one of ${allowed.join(", ")}, and have no comment inside a comment`);
  return { statement, parameters, writes: /(?<!\b(for|key)\s+)\b(insert|update|delete|merge|call)\b/.test(bare) };
}

const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`;

export function readTable(reader: Reader, at: XmlElement, settings: Settings<"table">): Sql {
  const { operation, columns, values, filters, orderBy } = settings;
  const parameters: Sql["parameters"] = [];
  const bind = (value: string) => `$${parameters.push(readValue(reader, at, value))}`;
  const clause = (keyword: string, items: string[], separator = ", ") =>
    items.length ? ` ${keyword} ${items.join(separator)}` : "";
  const where = () =>
    clause(
      "where",
      filters.map(({ column, operator, value }) => {
        if (operator.startsWith("is")) return `${identifier(column)} ${operator}`;
        return `${identifier(column)} ${operator === "in" ? `= any(${bind(value)})` : `${operator} ${bind(value)}`}`;
      }),
      " and ",
    );
  const table = settings.table.split(".").map(identifier).join(".");
  const listed = columns.map(identifier);
  const order = orderBy.map(({ column, descending }) => `${identifier(column)}${descending ? " desc" : ""}`);
  const names = values.map(({ name }) => identifier(name));
  const bound = () => values.map(({ value }) => bind(value));
  const assignments = () => bound().map((parameter, index) => `${names[index]} = ${parameter}`);
  const statement = {
    select: () => `select ${listed.join(", ") || "*"} from ${table}${where()}${clause("order by", order)}`,
    insert: () => `insert into ${table} (${names.join(", ")}) values (${bound().join(", ")})`,
    update: () => `update ${table}${clause("set", assignments())}${where()}`,
    delete: () => `delete from ${table}${where()}`,
  }[operation]();
  const writes = operation !== "select";
  return { statement: statement + clause("returning", writes ? listed : []), parameters, writes };
}
