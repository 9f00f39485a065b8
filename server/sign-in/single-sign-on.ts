import { z } from "zod";
import type { ProviderRefusal } from "../../common/provider-refusals.ts";
import { changeDirectory, managedPerson, type Transaction } from "../directory/changes.ts";
import { type PersonView, personView } from "../directory/person-views.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { reference, text } from "../platform/input.ts";
import type { OidcSettings } from "../platform/settings.ts";
import { type SignIn, signInAs } from "./sign-in.ts";

type Refused = { refused: ProviderRefusal };

type Claims = Record<string, unknown>;

/**
 * `claims` are those of a sign-in that the provider has confirmed. The first one links the provider's subject to a
 * person, and from then on only the subject counts, because an address or a user name can pass to someone else.
 */
export async function signInWithProvider(context: Context, claims: Claims): Promise<SignIn | Refused> {
  const {
    prisma,
    settings: { oidc },
  } = context;
  const { data: subject } = reference.safeParse(claims.sub);
  if (!oidc || !subject) return { refused: "no-account" };
  const link = { ssoIssuer: oidc.issuer, ssoSubject: subject };
  const person =
    (await prisma.person.findFirst({ where: link })) ??
    (await changeDirectory(context, async (transaction): Promise<{ id: string } | Refused> => {
      const match = await personMatching(transaction, oidc, claims);
      if ("refused" in match) return match;
      if (match.ssoIssuer === oidc.issuer && match.ssoSubject !== subject) return { refused: "linked-elsewhere" };
      return transaction.person.update({ where: { id: match.id }, data: link });
    }));
  if ("refused" in person) return person;
  return (await signInAs(context, person.id)) ?? { refused: "deactivated" };
}

/** Some providers send the flag as text. */
const verifiedEmail = z.object({ email: text(320), email_verified: z.literal([true, "true"]) });

interface Match {
  id: string;
  active: boolean;
  ssoIssuer: string | null;
  ssoSubject: string | null;
}

async function personMatching(transaction: Transaction, { idClaim }: OidcSettings, claims: Claims) {
  const id = idClaim ? (reference.safeParse(claims[idClaim]).data ?? null) : null;
  const email = idClaim ? null : verifiedEmail.safeParse(claims).data?.email;
  if (email === undefined) return { refused: "unverified" } as const;
  const matches = await transaction.$queryRaw<Match[]>`
    select id, active, sso_issuer as "ssoIssuer", sso_subject as "ssoSubject" from person
    where kind = 'person' and (id = ${id} or lower(email) = lower(${email}))`;
  const [match, another] = matches.filter(({ active }) => active);
  if (another) return { refused: "ambiguous" } as const;
  return match ?? ({ refused: matches.length ? "deactivated" : "no-account" } as const);
}

/** Signs the person out. Their next single sign-on makes a new link. */
export async function unlinkProvider(context: Context, viewer: Viewer, personId: string): Promise<PersonView> {
  return changeDirectory(context, async (transaction) => {
    const { id, ssoSubject } = await managedPerson(transaction, viewer, personId);
    const data = { ssoIssuer: null, ssoSubject: null, signInEpoch: { increment: 1 } };
    if (ssoSubject !== null) await transaction.person.update({ where: { id }, data });
    return personView(transaction, id);
  });
}
