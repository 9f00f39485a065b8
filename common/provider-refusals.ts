/** Why someone whom the OIDC provider has confirmed is still not let in. */
export const providerRefusals = [
  "no-account",
  "unverified",
  "ambiguous",
  "linked-elsewhere",
  "deactivated",
  "admin-unlinked",
  "personal-account",
] as const;
export type ProviderRefusal = (typeof providerRefusals)[number];
