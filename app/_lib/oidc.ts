import type { OAuthConfig } from "next-auth/providers/oauth";
import type { OidcSettings } from "@/server/platform/settings.ts";
import type { Confirmed, Refused } from "@/server/sign-in/claims.ts";
import type { SignIn } from "@/server/sign-in/sign-in.ts";

export function oidcProvider(
  { issuer, clientId, clientSecret, name = "OIDC" }: OidcSettings,
  signIn: (confirmed: Confirmed) => Promise<SignIn | Refused>,
): OAuthConfig<Confirmed> {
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
        const userInfo = client.issuer.metadata.userinfo_endpoint ? await client.userinfo(tokenSet) : {};
        const idToken = tokenSet.claims();
        return { sub: idToken.sub, idToken, userInfo };
      },
    },
    async profile(confirmed) {
      const result = await signIn(confirmed);
      return "refused" in result ? { id: String(confirmed.idToken.sub), key: "", stamp: "", ...result } : result;
    },
  };
}
