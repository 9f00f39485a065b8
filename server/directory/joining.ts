import type { Context } from "../platform/context.ts";
import type { Transaction } from "./changes.ts";

// Someone has joined once they have a way in: a password, or a link to single sign-on.

/** How far someone who has not joined has got. `link` is one that an admin made, to pass on by hand. */
export type Invitation = "none" | "sending" | "failed" | "mailed" | "link" | "expired";

/** A condition on `person`, as the index `person_not_joined` spells it. The demo's people need no way in. */
export const hasNotJoined = ({ sql, settings }: Context) =>
  settings.demo ? sql`false` : sql`(kind = 'person' and active and password_hash is null and sso_subject is null)`;

/** Of those of these people who have not joined. */
export async function invitationsOf(
  { clock, settings }: Context,
  database: Transaction,
  ids: string[],
): Promise<Map<string, Invitation>> {
  if (settings.demo) return new Map();
  const rows = await database.$queryRaw<{ id: string; invitation: Invitation }[]>`
    select person.id, case
      when link.person_id is null then 'none'
      when delivery.id is not null and delivery.due_at is null then 'failed'
      when link.expires_at <= ${clock.now()}::timestamptz then 'expired'
      when delivery.id is not null then 'sending'
      when link.address is not null then 'mailed'
      else 'link' end as invitation
    from person left join password_link link on link.person_id = person.id and not link.is_own
    left join delivery on delivery.id = link.delivery_id
    where person.id = any(${ids}::text[]) and active and password_hash is null and sso_subject is null`;
  return new Map(rows.map(({ id, invitation }) => [id, invitation]));
}

/** Whether they have something in hand, or on its way, that lets them in. */
export const isOpen = (invitation: Invitation) => ["sending", "mailed", "link"].includes(invitation);
