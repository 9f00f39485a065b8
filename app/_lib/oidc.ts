import type { OAuthConfig } from "next-auth/providers/oauth";
import type { Services } from "@/server/boot/services.ts";
import type { OidcSettings } from "@/server/platform/settings.ts";

export function oidcProvider(
  { issuer, clientId, clientSecret, name = "OIDC" }: OidcSettings,
  signInWithProvider: Services["signIn"]["signInWithProvider"],
): OAuthConfig<Record<string, unknown>> {
  return {
    id: "oidc",
    type: "oauth",
    name,
    clientId,
    clientSecret,
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    authorization: { params: { scope: "openid email profile" } },
    idToken: true,
    checks: ["pkce", "state", "nonce"],
    userinfo: {
      // In the code flow a provider may leave the email out of the ID token (OpenID Connect Core, 5.4), and next-auth
      // would look no further. Given the whole token set, the client checks that both name the same subject.
      async request({ client, tokens }) {
        const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
        const more = client.issuer.metadata.userinfo_endpoint ? await client.userinfo(tokenSet) : {};
        return { ...tokenSet.claims(), ...more };
      },
    },
    async profile(claims) {
      const result = await signInWithProvider(claims);
      return "refused" in result ? { id: String(claims.sub), stamp: "", ...result } : result;
    },
  };
}
