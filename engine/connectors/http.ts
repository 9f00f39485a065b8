import { decodeBuffer } from "encoding-sniffer";
import { parseAnswer } from "../base/json.ts";
import type { Value } from "../base/value.ts";
import type { HttpComponent } from "../model/component.ts";
import { componentLimits } from "../model/component-settings.ts";
import { hostAndPort } from "./allowed-hosts.ts";
import { inHeader } from "./escaping.ts";
import { ComponentFailure, causeOf } from "./failure.ts";
import { type HttpRequest, requestOf } from "./http-request.ts";
import type { UsedSecrets } from "./secrets.ts";
import type { Step } from "./step.ts";

/** What one call may reach and use. */
export interface Reach {
  allowedHosts: string[];
  secrets: UsedSecrets;
}

export interface HttpResponse {
  status: number;
  reason: string;
  headers: Record<string, string>;
  text: string;
}

export async function callHttp(step: Step, component: HttpComponent, reach: Reach): Promise<Value> {
  const { status, headers, text } = await exchange(requestOf(step, component, reach.secrets).sent, reach, step.signal, {
    follows: (redirect) => !component.acceptedStatuses.includes(redirect),
  });
  const body = headers["content-type"]?.includes("json") ? jsonOrText(text) : text;
  const result = { status, headers, body };
  if (status < 300 || component.acceptedStatuses.includes(status)) return result;
  step.show("outputs", "result", result);
  throw new ComponentFailure(`HTTP${status}`, `the server answered ${status}`);
}

/** The other system has done its work by now, so an answer that is not what it claims to be is kept as it came. */
export function jsonOrText(text: string): Value {
  try {
    return text ? parseAnswer(text) : null;
  } catch {
    return text;
  }
}

const failed = (reason: string) => new ComponentFailure("http-failed", reason);

/** Redirects are followed here and not by `fetch`, so that each address is checked before it is called. */
export async function exchange(
  first: HttpRequest,
  { allowedHosts, secrets }: Reach,
  signal: AbortSignal,
  { follows }: { follows(status: number): boolean },
): Promise<HttpResponse> {
  let { method, headers, body } = first;
  let url = addressOf(first.url);
  for (let redirects = 0; ; redirects++) {
    const host = hostAndPort(url);
    if (!allowedHosts.includes(host))
      throw new ComponentFailure("host-not-allowed", `${host} is not in COUNTERSIGN_ALLOWED_HOSTS`);
    const unanswered = (error: unknown) =>
      Promise.reject(error instanceof ComponentFailure ? error : failed(`${host} did not answer (${causeOf(error)})`));
    const sent = headers.map(([name, value]): [string, string] => [name, inHeader(value)]);
    const response = await fetch(url, { method, headers: sent, body, signal, redirect: "manual" }).catch(unanswered);
    const { status } = response;
    const location = [301, 302, 303, 307, 308].includes(status) && follows(status) && response.headers.get("location");
    if (!location) {
      // `get` joins the lines of a repeated header, such as Set-Cookie.
      const received = [...response.headers.keys()].map((name) => [name, response.headers.get(name)]);
      const text = await textOf(response).catch(unanswered);
      return { status, reason: response.statusText, headers: Object.fromEntries(received), text };
    }

    await response.body?.cancel().catch(() => {});
    if (redirects === componentLimits.redirects) throw failed(`it was redirected more than ${redirects} times`);
    const next = addressOf(location, url);
    // Browsers go on with a GET, whose success would pass for that of a POST that nobody received.
    if (status < 303 && method === "POST") {
      const reason = `the server answered ${status} and points to ${next.origin}${next.pathname}, where the POST was not sent`;
      throw new ComponentFailure(`HTTP${status}`, reason);
    }
    const without = (names: RegExp) => headers.filter(([name]) => !names.test(name));
    if (next.origin !== url.origin) {
      if (!secrets.isEmpty) throw failed("it holds a secret, and was redirected to another server");
      headers = without(/^((proxy-)?authorization|cookie)$/i);
    }
    if (status === 303) [method, body, headers] = ["GET", undefined, without(/^content-/i)];
    url = next;
  }
}

function addressOf(text: string, base?: URL): URL {
  const url = URL.parse(text, base?.href);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw failed(`${base ? "the address that it was redirected to" : "its address"} is not like https://host/path`);
}

/** The limit counts bytes after they are unpacked. */
async function textOf(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > componentLimits.resultBytes)
      throw new ComponentFailure("too-large", `the answer has more than ${componentLimits.resultBytes} bytes`);
    chunks.push(chunk);
  }
  const [, charset] = /charset="?([\w-]+)/i.exec(response.headers.get("content-type") ?? "") ?? [];
  return decodeBuffer(Buffer.concat(chunks), { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8" });
}
