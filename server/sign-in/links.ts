import type { Transaction } from "../directory/changes.ts";
import type { Viewer } from "../platform/access.ts";
import type { Context, ContextSettings } from "../platform/context.ts";
import type { Person } from "../platform/database/generated/client.ts";
import { partsOf } from "../platform/pacing.ts";

// One-time links for choosing a password. A person has at most two: one from an admin, and one that they asked for
// themselves. Anyone can ask in their name, so the second never ends the first.

export const linkPath = (token: string) => `/password?token=${token}`;

/** A link that is shown to the admin has its `hash`. One that is mailed gets it when the mail is sent. */
type NewLink = { personId: string } & ({ hash: string } | { address: string | null; deliveryId: string });

/** An admin's links, in place of these people's earlier ones. Under the directory's lock. */
export async function storeLinks(
  { clock }: Context,
  transaction: Transaction,
  viewer: Viewer,
  links: NewLink[],
  expiresAt: Date,
): Promise<void> {
  const now = clock.now();
  for (const part of partsOf(links)) {
    const people = part.map(({ personId }) => personId);
    await transaction.$executeRaw`with ended as (
        delete from password_link where person_id = any(${people}::text[]) returning delivery_id)
      delete from delivery where id = any(array(select delivery_id from ended))`;
    await transaction.$executeRaw`with given as (
        select * from json_to_recordset(${JSON.stringify(part)}::text::json)
        as link("personId" text, hash text, address text, "deliveryId" text)),
      stored as (
        insert into password_link (person_id, hash, address, delivery_id, created_by, expires_at)
        select *, ${viewer.id}, ${expiresAt}::timestamptz from given)
      insert into delivery (id, tenant, lane, payload, created_at, due_at)
      select "deliveryId", tenant, 'mail', address, ${now}::timestamptz, ${now}::timestamptz
      from given join person on person.id = "personId" where "deliveryId" is not null`;
  }
}

/** What a mail to someone offers them. */
export type WayIn = "link" | "single-sign-on" | "ask-an-admin";

/**
 * A mailbox must not open what is otherwise shut. So asking gives no first password, and none beside single sign-on, whose
 * provider may have closed the account or want a second factor. Nor does it give an admin's where there is a provider,
 * since whoever can get an address there must not get this server with it.
 */
export function wayInByMail({ oidc }: ContextSettings, person: Person, { isOwn }: { isOwn: boolean }): WayIn {
  const isAdmin = person.roles.includes("admin");
  const isLinked = person.ssoIssuer === oidc?.issuer;
  // An admin is never linked automatically, and so begins with a password.
  if (oidc && (isLinked || (!person.passwordHash && !isAdmin))) return "single-sign-on";
  if (isOwn && (!person.passwordHash || (oidc && isAdmin))) return "ask-an-admin";
  return "link";
}
