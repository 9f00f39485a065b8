import type { AuditAction } from "../../common/audit-actions.ts";
import { audit, type Fields } from "../audit-log/write.ts";
import {
  changeDirectory,
  changeDirectoryAs,
  checkAdminRemains,
  managedPerson,
  type Transaction,
} from "../directory/changes.ts";
import { noteProviderLinked } from "../directory/keyholders.ts";
import { type PersonView, personView } from "../directory/person-views.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import type { Person } from "../platform/database/generated/client.ts";
import { reference } from "../platform/input.ts";
import { log } from "../platform/log.ts";
import type { OidcSettings } from "../platform/settings.ts";
import { noSource } from "../platform/source.ts";
import { believedEmail, type Confirmed, claimedName, isPersonalAccount, type Refused } from "./claims.ts";
import { type SignIn, signInAs } from "./sign-in.ts";

/** `present` is who is signed in already, in the browser that the provider has sent back. */
export async function signInWithProvider(
  context: Context,
  confirmed: Confirmed,
  source = noSource,
  present?: Viewer,
): Promise<SignIn | Refused> {
  const person = await linkedPerson(context, confirmed, present);
  const result = "refused" in person ? person : await signInAs(context, person.id, "single-sign-on", source);
  if (result && !("refused" in result)) return result;
  const refused = result?.refused ?? "deactivated";
  log.warn({ refused, subject: confirmed.idToken.sub, address: source.address }, "A single sign-on was refused");
  return { refused };
}

/**
 * The first sign-in links the provider's subject to a person, and from then on only the subject counts, because an
 * address or a user name can pass to someone else.
 */
async function linkedPerson(context: Context, confirmed: Confirmed, present?: Viewer): Promise<Person | Refused> {
  const { oidc } = context.settings;
  const { data: subject } = reference.safeParse(confirmed.idToken.sub);
  if (!oidc || !subject) return { refused: "no-account" };
  if (isPersonalAccount(oidc, confirmed)) return { refused: "personal-account" };
  const link = { ssoIssuer: oidc.issuer, ssoSubject: subject };
  const linked = await context.prisma.person.findFirst({ where: link });
  if (linked) return linked;
  return changeDirectory(context, async (transaction): Promise<Person | Refused> => {
    const match = await personMatching(transaction, oidc, confirmed);
    if ("refused" in match) return match;
    if (match.ssoIssuer === oidc.issuer) return match.ssoSubject === subject ? match : { refused: "linked-elsewhere" };
    // Whoever can get a name or an address at the provider must not get this server with it.
    if (match.roles.includes("admin") && present?.id !== match.id) return { refused: "admin-unlinked" };
    const person = await transaction.person.update({ where: { id: match.id }, data: link });
    await noteProviderLinked(transaction, person.id);
    // They have joined. An invitation's link may still lie in a workbook, and would give its reader a password.
    if (!person.passwordHash) await transaction.passwordLink.deleteMany({ where: { personId: person.id } });
    await audit(context, transaction, entryOn(person, person.id, "person.single-sign-on-linked"));
    return person;
  });
}

async function personMatching(
  transaction: Transaction,
  oidc: OidcSettings,
  confirmed: Confirmed,
): Promise<Person | Refused> {
  const id = oidc.idClaim ? (claimedName(oidc.idClaim, confirmed) ?? null) : null;
  const email = oidc.idClaim ? null : believedEmail(oidc, confirmed);
  if (email === undefined) return { refused: "unverified" };
  // To a provider, another spelling can be another user. So a name must be exact, and only A to Z have a case in an address.
  const matches = await transaction.$queryRaw<{ id: string; active: boolean }[]>`select id, active from person
    where kind = 'person' and (id = ${id} or lower(email collate "C") = lower(${email}::text collate "C"))`;
  const [match, another] = matches.filter(({ active }) => active);
  if (another) return { refused: "ambiguous" };
  if (!match) return { refused: matches.length ? "deactivated" : "no-account" };
  return transaction.person.findUniqueOrThrow({ where: { id: match.id } });
}

function entryOn({ tenant, id, name, ssoIssuer, ssoSubject }: Person, actor: string, action: AuditAction) {
  const details: Fields = { issuer: ssoIssuer, account: ssoSubject };
  return { tenant, actor, action, subject: id, name, details };
}

/** Signs the person out. Their next single sign-on makes a new link. */
export async function unlinkProvider(context: Context, viewer: Viewer, personId: string): Promise<PersonView> {
  return changeDirectoryAs(context, viewer, async (transaction) => {
    const person = await managedPerson(transaction, viewer, personId);
    if (person.ssoSubject !== null) {
      const data = { ssoIssuer: null, ssoSubject: null, signInEpoch: { increment: 1 } };
      await transaction.person.update({ where: { id: person.id }, data });
      // An admin with no password cannot link again, which is as good as deactivated.
      if (!person.passwordHash) await checkAdminRemains(context, transaction, person, { ...person, active: false });
      await audit(context, transaction, entryOn(person, viewer.id, "person.single-sign-on-unlinked"));
    }
    return personView(transaction, person.id);
  });
}
