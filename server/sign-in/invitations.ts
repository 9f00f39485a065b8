import { createTranslator } from "next-intl";
import { z } from "zod";
import type { AuditAction } from "../../common/audit-actions.ts";
import { directoryLimits } from "../../common/directory-limits.ts";
import { later } from "../../engine/base/clock.ts";
import { newId } from "../../engine/base/ids.ts";
import { Refusal } from "../../engine/base/refusal.ts";
import { isLocale, type Locale, messages } from "../../messages/index.ts";
import { audit } from "../audit-log/write.ts";
import { changeDirectoryAs, managedPerson, requireActive, type Transaction } from "../directory/changes.ts";
import { hasNotJoined, invitationsOf, isOpen } from "../directory/joining.ts";
import { hashOf, newSecret } from "../directory/tokens.ts";
import { tenantOf, type Viewer } from "../platform/access.ts";
import type { Context } from "../platform/context.ts";
import { parseInput, reference } from "../platform/input.ts";
import { inParts, paced } from "../platform/pacing.ts";
import { mostCounted } from "../platform/paging.ts";
import type { Receipt } from "../platform/receipts.ts";
import { writeWorkbook } from "../platform/workbook.ts";
import { linkPath, storeLinks } from "./links.ts";

// Brings in those who have not joined: by mail, or with links that an admin passes on.

export const inviting = z.strictObject({
  people: z.array(reference).max(500).optional().describe("Only these. Left out, everyone who has not joined"),
  again: z.boolean().default(false).describe("Also those whose invitation or link still works, which then ends"),
});
export type Inviting = z.input<typeof inviting>;

interface Newcomer {
  id: string;
  name: string;
  email: string | null;
  tenant: string;
  isInvited: boolean;
}

async function newcomersAmong(context: Context, database: Transaction, viewer: Viewer, named?: string[]) {
  const ids: string[] = [];
  for (const given of named ?? []) {
    const { id, tenant } = await managedPerson(database, viewer, given);
    await requireActive(database, tenant, id);
    ids.push(id);
  }
  const people = await database.$queryRaw<Omit<Newcomer, "isInvited">[]>`
    select id, name, email, tenant from person
    where kind = 'person' and active and password_hash is null and sso_subject is null
      and tenant = coalesce(${tenantOf(viewer) ?? null}, tenant) and (${!named} or id = any(${ids}::text[])) order by id`;
  return inParts(people, async (part): Promise<Newcomer[]> => {
    const invitations = await invitationsOf(
      context,
      database,
      part.map(({ id }) => id),
    );
    return part.flatMap((person) => {
      const invitation = invitations.get(person.id);
      return invitation ? { ...person, isInvited: isOpen(invitation) } : [];
    });
  });
}

/** Those whom one call reaches. Where there are more, the next call goes on with the rest. */
const firstOf = (people: Newcomer[]) =>
  people.toSorted((a, b) => Number(a.isInvited) - Number(b.isInvited)).slice(0, directoryLimits.importPeople);

const invitationEnd = ({ clock }: Context) => later(clock.now(), directoryLimits.invitationDays * 86_400_000);

const entriesOn = (people: Newcomer[], viewer: Viewer, action: AuditAction) =>
  people.map(({ id, name, tenant }) => ({ tenant, actor: viewer.id, action, subject: id, name }));

/** Up to `mostCounted`. */
export async function countNotJoined(context: Context, viewer: Viewer): Promise<number> {
  const [{ count }] = await context.sql<[{ count: number }]>`select count(*)::int from (select from person
    where ${hasNotJoined(context)} and tenant = coalesce(${tenantOf(viewer) ?? null}, tenant) limit ${mostCounted}) few`;
  return count;
}

export interface InvitationPreview {
  /** How many have no invitation or link that works, and how many have. */
  fresh: { all: number; withEmail: number };
  invited: { all: number; withEmail: number };
  hasMail: boolean;
  /** Without it, a mail's link has the address that the server listens at. */
  hasPublicUrl: boolean;
  hasProvider: boolean;
}

export async function previewInvitations(context: Context, viewer: Viewer): Promise<InvitationPreview> {
  const { mail, publicUrl, oidc } = context.settings;
  const people = await newcomersAmong(context, context.prisma, viewer);
  const counted = (isInvited: boolean) => {
    const those = people.filter((person) => person.isInvited === isInvited);
    return { all: those.length, withEmail: those.filter(({ email }) => email).length };
  };
  const settings = { hasMail: Boolean(mail), hasPublicUrl: Boolean(publicUrl), hasProvider: Boolean(oidc) };
  return { fresh: counted(false), invited: counted(true), ...settings };
}

export interface Invited {
  invited: string[];
  withoutEmail: string[];
}

/** Each link is made when its mail is sent, so the admin never sees it. */
export async function invitePeople(context: Context, viewer: Viewer, input: Inviting, receipt?: Receipt<Invited>) {
  const { people: named, again } = parseInput(inviting, input);
  return changeDirectoryAs(context, viewer, async (transaction): Promise<Invited> => {
    const newcomers = await newcomersAmong(context, transaction, viewer, named);
    if (!context.settings.mail) throw new Refusal("mail-off", "Mail is off. Set COUNTERSIGN_SMTP_URL, or make links.");
    const wanted = newcomers.filter(({ isInvited }) => again || !isInvited);
    const people = firstOf(wanted.filter(({ email }) => email));
    const links = people.map(({ id, email }) => ({ personId: id, address: email, deliveryId: newId() }));
    await storeLinks(context, transaction, viewer, links, invitationEnd(context));
    const invited = {
      invited: people.map(({ id }) => id),
      withoutEmail: wanted.filter(({ email }) => !email).map(({ id }) => id),
    };
    await receipt?.storeWith(transaction, invited);
    await audit(context, transaction, entriesOn(people, viewer, "person.invited"));
    return invited;
  });
}

export interface InvitationLinks {
  /** Each `url` is only a path, unless the public address is set. */
  items: { id: string; name: string; email: string | null; url: string }[];
  expiresAt: Date;
}

/** The answer is the only place where the links ever appear. */
export async function createInvitationLinks(context: Context, viewer: Viewer, input: Inviting) {
  const { people: named, again } = parseInput(inviting, input);
  const expiresAt = invitationEnd(context);
  return changeDirectoryAs(context, viewer, async (transaction): Promise<InvitationLinks> => {
    const newcomers = await newcomersAmong(context, transaction, viewer, named);
    const people = firstOf(newcomers.filter(({ isInvited }) => again || !isInvited));
    const made = await paced(people, ({ id, name, email }) => {
      const token = newSecret();
      const url = (context.settings.publicUrl ?? "") + linkPath(token);
      return { link: { personId: id, hash: hashOf(token) }, item: { id, name, email, url } };
    });
    const links = made.map(({ link }) => link);
    await storeLinks(context, transaction, viewer, links, expiresAt);
    await audit(context, transaction, entriesOn(people, viewer, "person.password-link-made"));
    return { items: made.map(({ item }) => item), expiresAt };
  });
}

const downloading = inviting.extend({
  locale: z.custom<Locale>((name) => isLocale(String(name))),
  /** Where the admin's browser has the pages. The public address wins. */
  origin: z.url({ protocol: /^https?$/ }),
});

/** For a mail merge, or for passing on one by one. */
export async function createInvitationWorkbook(context: Context, viewer: Viewer, input: z.input<typeof downloading>) {
  const { locale, origin, ...whom } = parseInput(downloading, input);
  const t = createTranslator({ locale, messages: messages[locale] });
  const { items, expiresAt } = await createInvitationLinks(context, viewer, whom);
  const until = { moment: expiresAt.toLocaleString("sv", { timeZone: context.settings.timeZone }) };
  const rows = [
    [t("people.name"), t("signIn.id"), t("people.email"), t("people.link.label"), t("invite.until")],
    ...items.map(({ id, name, email, url }) => [name, id, email, new URL(url, origin).href, until]),
  ];
  return { count: items.length, bytes: await writeWorkbook([{ sheet: t("invite.sheet"), rows }]) };
}
