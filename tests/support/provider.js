// A real OpenID Connect provider on loopback, with a one-field sign-in page of our own.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

export const client = { client_id: "countersign", client_secret: "a client secret for tests" };

const form = `<!doctype html><title>Sample provider</title>
  <form><label>Account <input name="account"></label><button>Allow</button><button name="deny" value="1">Deny</button></form>`;

/** `accounts` holds each subject's claims. It answers once `register` has been told the product's address. */
export async function startProvider(accounts) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${server.address().port}`;

  function register(appUrl) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const provider = new Provider(issuer, {
      clients: [{ ...client, redirect_uris: [`${appUrl}/api/auth/callback/oidc`] }],
      jwks: { keys: [privateKey.export({ format: "jwk" })] },
      claims: { email: ["email", "email_verified"], profile: ["name"] },
      pkce: { required: () => true },
      features: { devInteractions: { enabled: false } },
      ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
      findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    });
    const serve = provider.callback();
    server.on("request", async (request, response) => {
      const { pathname, searchParams } = new URL(request.url, issuer);
      if (!pathname.startsWith("/interaction/")) return serve(request, response);
      if (!searchParams.size) return response.setHeader("content-type", "text/html").end(form);
      if (searchParams.has("deny")) return provider.interactionFinished(request, response, { error: "access_denied" });
      const accountId = searchParams.get("account");
      const grant = new provider.Grant({ accountId, clientId: client.client_id });
      grant.addOIDCScope("openid email profile");
      const result = { login: { accountId }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    });
  }
  function stop() {
    server.close();
    server.closeAllConnections();
  }
  return { issuer, register, stop };
}
