import { domainToASCII } from "node:url";
import type { ProviderRefusal } from "../../common/provider-refusals.ts";
import { reference, text } from "../platform/input.ts";
import type { OidcSettings } from "../platform/settings.ts";

// What of a provider's claims can be believed.

type Claims = Record<string, unknown>;

/** A sign-in that the provider has confirmed. The two are kept apart, since a flag in one says nothing of the other's address. */
export interface Confirmed {
  idToken: Claims;
  userInfo?: Claims;
}

export type Refused = { refused: ProviderRefusal };

/** Some providers send a flag as text. */
const says = (flag: unknown, value: boolean) => String(flag).toLowerCase() === String(value);

const isTrusted = ({ trustedDomains = [] }: OidcSettings, domain: string) =>
  trustedDomains.includes(domainToASCII(domain));

const domainOf = (email: string) => /^[^@]+@([^@/\\?#%]+)$/.exec(email)?.[1] ?? "";

const emailIn = (claims: Claims) => text(320).min(1).safeParse(claims.email).data;

const isGoogle = ({ issuer }: OidcSettings) => new URL(issuer).hostname === "accounts.google.com";

/**
 * Anyone can make a Google account on a company's address, and it stays verified after they have left. Only `hd` says
 * that an organisation manages it. Google's own addresses have none.
 */
export function isPersonalAccount(oidc: OidcSettings, { idToken }: Confirmed): boolean {
  if (!isGoogle(oidc)) return false;
  const organisation = reference.safeParse(idToken.hd).data;
  if (!organisation) return domainOf(emailIn(idToken) ?? "") !== "gmail.com" || !isTrusted(oidc, "gmail.com");
  // Every organisation shares this issuer, and a claim other than the address is unique only within one.
  return Boolean(oidc.idClaim && oidc.idClaim !== "email") && !isTrusted(oidc, organisation);
}

/** The address that the provider vouches for, or that is in a domain for which the operator vouches for the provider. */
export function believedEmail(oidc: OidcSettings, { idToken, userInfo = {} }: Confirmed): string | undefined {
  // Entra ID sends `xms_edov` in place of `email_verified`, and `idp` for a guest, whose address another tenant has set.
  const isGuest = idToken.tid !== undefined && (idToken.idp ?? idToken.iss) !== idToken.iss;
  const mayTrustDomain = !isGoogle(oidc) && !isGuest && !says(idToken.xms_edov, false);
  const believed = (claims: Claims) => {
    const email = emailIn(claims);
    if (!email) return undefined;
    const isVerified = says(claims.email_verified, true) || says(claims.xms_edov, true);
    return isVerified || (mayTrustDomain && isTrusted(oidc, domainOf(email))) ? email : undefined;
  };
  return believed(idToken) ?? believed(userInfo);
}

export function claimedName(claim: string, { idToken, userInfo }: Confirmed): string | undefined {
  return reference.safeParse(idToken[claim] ?? userInfo?.[claim]).data;
}
