import assert from "node:assert/strict";
import { isApiPath } from "../../../server/api/api.ts";
import { password } from "../../workload.ts";

const cookiesOf = (response: Response) => response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]);

/** Answers with the cookie. */
export async function signIn(url: string, id: string): Promise<string> {
  const offer = await fetch(`${url}/api/auth/csrf`);
  const answer = await fetch(`${url}/api/auth/callback/password`, {
    method: "POST",
    headers: { cookie: cookiesOf(offer).join("; ") },
    body: new URLSearchParams({ csrfToken: (await offer.json()).csrfToken, id, password, json: "true" }),
  });
  assert.ok(answer.ok, `${id} could not sign in.`);
  return cookiesOf(answer).join("; ");
}

/** Reads a page with the person's cookie, or a call of an API with their password, and answers with the status. */
export function browserAt(url: string) {
  const cookies: Record<string, string> = {};
  return async (who: string, path: string): Promise<number> => {
    cookies[who] ??= await signIn(url, who);
    const credentials = isApiPath(path)
      ? ["authorization", `Basic ${btoa(`${who}:${password}`)}`]
      : ["cookie", cookies[who]];
    const response = await fetch(url + path, { headers: [credentials as [string, string]], redirect: "manual" });
    await response.arrayBuffer();
    return response.status;
  };
}
