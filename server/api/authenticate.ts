import { auth } from "hono/utils/basic-auth";
import { Refusal } from "../../engine/refusal.ts";
import type { Viewer } from "../access.ts";
import type { Context } from "../context.ts";
import { viewerByPassword } from "../directory/sign-in.ts";

export async function authenticate(context: Context, request: Request): Promise<Viewer> {
  // A browser that was once given a password would add it to a call from any other site.
  const site = request.headers.get("sec-fetch-site");
  if (site === "cross-site" || site === "same-site")
    throw new Refusal("forbidden", "The API cannot be called from another site's page.");
  const credentials = auth(request);
  if (!credentials) throw new Refusal("unauthenticated", "Send a user id and password with Basic authentication.");
  const viewer = await viewerByPassword(context, credentials.username, credentials.password);
  if (!viewer) throw new Refusal("unauthenticated", "The user id or the password is wrong.");
  return viewer;
}
