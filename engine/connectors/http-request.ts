import { canonicalJson } from "../base/json.ts";
import { isMap, type Value } from "../base/value.ts";
import type { Expression } from "../expressions/expression.ts";
import { toText } from "../expressions/operand.ts";
import { type HttpComponent, isSecret, type Template } from "../model/component.ts";
import { httpMethods } from "../model/component-settings.ts";
import { inJsonString, inMarkup, inUrl } from "./escaping.ts";
import { ComponentFailure } from "./failure.ts";
import { headersOf } from "./headers.ts";
import { mask, type UsedSecrets } from "./secrets.ts";
import type { Step } from "./step.ts";

export interface HttpRequest {
  method: string;
  url: string;
  headers: [string, string][];
  body?: string;
}

type ValueOf = (part: Template[number]) => Value;

/** `fetch` writes these itself. Given one, it throws, or hangs on a length that is not the body's. */
const framing = /^(content-length|transfer-encoding|connection|keep-alive|upgrade|expect|host)$/i;

/** One of these that comes out empty, as from an optional field, gives way to ours. */
const defaulted = /^(content-type|idempotency-key)$/i;

const refused = (reason: string) => new ComponentFailure("http-failed", reason);

/** A component's request as it is sent, and as it may be saved: with a mask where each secret stands, and nowhere else. */
export function requestOf(step: Step, component: HttpComponent, secrets: UsedSecrets) {
  // An expression may call a function, so it is evaluated once for both.
  const values = new Map<Expression, Value>();
  const reading =
    (secretOf: (name: string) => string): ValueOf =>
    (part) => {
      if (typeof part === "string") return part;
      if (isSecret(part)) return secretOf(part.secret);
      if (!values.has(part)) values.set(part, step.value(part));
      return values.get(part) ?? null;
    };
  const sent = filledIn(
    step,
    component,
    reading((name) => secrets.use(name)),
    (value) => {
      secrets.add(value);
      return value;
    },
  );
  const saved = filledIn(
    step,
    component,
    reading(() => mask),
    () => mask,
  );
  saved.url = saved.url.replaceAll(inUrl(mask), mask);
  saved.body &&= saved.body.replaceAll(inUrl(mask), mask);
  for (const [name, value] of Object.entries({ ...saved, headers: Object.fromEntries(saved.headers) }))
    if (value !== undefined) step.show("inputs", name, value);
  return { sent, saved };
}

/** Each value stays one value wherever it stands. `secure` is given the value of each header that is marked so. */
function filledIn(step: Step, component: HttpComponent, read: ValueOf, secure: (value: string) => string): HttpRequest {
  const textOf = (parts: Template) => parts.map((part) => toText(read(part))).join("");
  const method = toText(read(component.method)).toUpperCase();
  if (!httpMethods.some((known) => known === method))
    throw refused(`its method is not one of ${httpMethods.join(", ")}`);

  const url = urlOf(component.url, read);
  const headers = component.headers.flatMap((written) => {
    // A secret may be a whole line, name and all, and its mask is none.
    const lines = (parts: Template) => textOf(parts).replace(new RegExp(`^ *${mask} *$`, "gm"), `Secret: ${mask}`);
    const pairs = headersOf(written, written.name ? textOf : lines, "http-failed").filter(
      ([name, value]) => !framing.test(name) && (value || !defaulted.test(name)),
    );
    return pairs.map(([name, value]): [string, string] => [name, written.isSecure ? secure(value) : value]);
  });
  const header = (name: string) => headers.find(([each]) => each.toLowerCase() === name)?.[1];
  const whole = (parts: Template) => (parts[0] && parts.length === 1 ? read(parts[0]) : textOf(parts));
  const given = component.json.length
    ? Object.fromEntries(component.json.map(({ name, value }) => [name, whole(value)]))
    : component.body &&
      (component.body.length === 1 ? whole(component.body) : bodyOf(component.body, header("content-type"), read));
  const isJson = isMap(given) || Array.isArray(given);
  const body = given === undefined || method === "GET" ? undefined : isJson ? canonicalJson(given) : toText(given);
  if (body && !header("content-type") && looksLikeJson(body)) headers.push(["Content-Type", "application/json"]);
  if (!header("idempotency-key")) headers.push(["Idempotency-Key", step.idempotencyKey]);
  return { method, url, headers, body };
}

/** Stands in for a value while the path is looked at. No URL can hold it. */
const mark = "\0";

function urlOf(parts: Template, read: ValueOf): string {
  let [url, marked] = ["", ""];
  for (const part of parts) {
    const text = toText(read(part));
    // A value that the address begins with is its base.
    const isAsItIs = typeof part === "string" || part === parts[0];
    const isInHost = /^\w+:\/\/[^/?#]*$/.test(url);
    const written = isAsItIs ? text : isInHost ? inUrl(text).replaceAll("%3A", ":") : inUrl(text);
    url += written;
    marked += isAsItIs ? written : mark + written;
  }
  // URL parsers resolve these even when they are percent-encoded.
  const segments = marked.split(/[?#]/)[0]?.split("/") ?? [];
  if (segments.some((segment) => segment.includes(mark) && /^\.\.?$/.test(segment.replaceAll(mark, ""))))
    throw refused('a value in its path is "." or "..", which would lead to another path');
  return url;
}

const looksLikeJson = (text: string) => /^\s*[[{]/.test(text);

function bodyOf(parts: Template, contentType: string | undefined, read: ValueOf): string {
  const type = contentType?.toLowerCase() ?? (typeof parts[0] === "string" && looksLikeJson(parts[0]) ? "json" : "");
  let isInString = false;
  const written = parts.map((part) => {
    if (typeof part === "string") {
      if (part.replace(/\\./gs, "").split('"').length % 2 === 0) isInString = !isInString;
      return part;
    }
    const value = read(part);
    if (type.includes("json")) return isInString ? inJsonString(toText(value)) : canonicalJson(value);
    if (type.includes("x-www-form-urlencoded")) return inUrl(toText(value));
    return /xml|html/.test(type) ? inMarkup(toText(value)) : toText(value);
  });
  return written.join("");
}
