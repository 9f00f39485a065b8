import { auth } from "hono/utils/basic-auth";
import { Refusal } from "../../engine/base/refusal.ts";
import type { Actor } from "../../engine/host.ts";
import { isLoopback } from "../../engine/host.ts";
import { callerByToken, type TokenScope } from "../directory/tokens.ts";
import { actorOf, anonymousIntegration, operates, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { sourceIn } from "../platform/source.ts";
import { nameOf, viewerByPassword } from "../sign-in/accounts.ts";

interface Caller {
  viewer: Viewer;
  scope: TokenScope;
}

/** For `/api/v1`. */
export async function authenticate(context: Context, request: Request): Promise<Viewer> {
  const { viewer, scope } = await callerOf(context, request);
  if (scope === "worker") throw outOfScope();
  return viewer;
}

/** For `/engine-rest`. `worker` says whether this call is one that a worker's token may make. */
export async function authenticateEngineCall(
  context: Context,
  request: Request,
  { worker }: { worker: boolean },
): Promise<Caller & { actor: Actor; anonymous: boolean }> {
  const anonymous = context.settings.openEngineRest && !hasCredentials(request);
  const { viewer, scope } = anonymous ? localCaller(request) : await callerOf(context, request);
  if (!operates(viewer)) throw new Refusal("forbidden", "Only an admin or a service account can call /engine-rest.");
  if (scope === "worker" && !worker) throw outOfScope();
  return { viewer, scope, anonymous, actor: { ...actorOf(viewer, { override: true }), operates: true } };
}

const outOfScope = () => new Refusal("forbidden", "This is a worker's token, which reaches external tasks only.");
const fromAnotherSite = () => new Refusal("forbidden", "The API cannot be called from another site's page.");

/** With its credential fields left empty, Camunda Modeler sends the word "undefined". */
const hasCredentials = ({ headers }: Request) => (headers.get("authorization") ?? "undefined") !== "undefined";

function checkSite({ headers }: Request): void {
  const site = headers.get("sec-fetch-site");
  if (site === "cross-site" || site === "same-site") throw fromAnotherSite();
}

async function callerOf(context: Context, request: Request): Promise<Caller> {
  // A browser that was once given a password would add it to a call from any other site.
  checkSite(request);
  const [, bearer] = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
  if (bearer) {
    const caller = await callerByToken(context, bearer);
    if (!caller) throw new Refusal("unauthenticated", "The token is wrong, or has been revoked.");
    return caller;
  }
  const basic = auth(request);
  if (!basic) throw new Refusal("unauthenticated", "Send a token as Bearer, or a user id and password as Basic.");
  const caller = await callerByToken(context, basic.password, nameOf(basic.username));
  if (caller) return caller;
  const viewer = await viewerByPassword(context, basic.username, basic.password, sourceIn(request.headers));
  if (!viewer) throw new Refusal("unauthenticated", "The user id, or its password or token, is wrong.");
  return { viewer, scope: "full" };
}

const proxyHeaders = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip"];

/** Listening on loopback keeps other machines out, but not a page in this machine's browser, nor a proxy on it. */
function localCaller(request: Request): Caller {
  const { headers, url } = request;
  checkSite(request);
  const own = URL.parse(`http://${headers.get("host") ?? new URL(url).host}`);
  // A name that merely resolves to loopback is some other site.
  if (!own || !isLoopback(own.hostname) || proxyHeaders.some((name) => headers.has(name)))
    throw new Refusal("forbidden", "A call with no credentials must go straight to localhost or 127.0.0.1.");
  if ((headers.get("origin") ?? own.origin) !== own.origin) throw fromAnotherSite();
  return { viewer: anonymousIntegration, scope: "full" };
}
