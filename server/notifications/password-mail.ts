import { createTranslator } from "next-intl";
import { directoryLimits } from "../../common/directory-limits.ts";
import { later } from "../../engine/base/clock.ts";
import { type Locale, messages } from "../../messages/index.ts";
import { auditStatement } from "../audit-log/write.ts";
import { hashOf, newSecret } from "../directory/tokens.ts";
import type { Context } from "../platform/context.ts";
import { linkPath, wayInByMail } from "../sign-in/links.ts";
import { written } from "./letter.ts";
import type { Delivery } from "./queue.ts";

const { invitationDays: days, resetLinkHours: hours } = directoryLimits;

/**
 * An invitation, or the answer to a forgotten password. The link's secret is made here, for each attempt, so it is in no
 * row, and so in no backup. Nothing is sent for a link that has ended meanwhile.
 */
export async function aboutPassword(context: Context, delivery: Delivery, fallback: Locale, url: string) {
  const { prisma, clock, settings } = context;
  const where = { deliveryId: delivery.id, expiresAt: { gt: clock.now() } };
  const link = await prisma.passwordLink.findFirst({ where, include: { person: { include: { preference: true } } } });
  if (!link?.address) return undefined;
  const { person, isOwn, createdBy } = link;
  const { id, name, tenant } = person;
  const admin = createdBy
    ? await prisma.person.findUnique({ where: { id: createdBy }, include: { preference: true } })
    : null;
  // Someone who has never opened the pages is likely to read what their admin does.
  const locale = (person.preference?.language ?? admin?.preference?.language ?? fallback) as Locale;
  const t = createTranslator({ locale, messages: messages[locale], namespace: "passwordMail" });

  const way = wayInByMail(settings, person, link);
  const secret = way === "link" ? newSecret() : undefined;
  if (secret) {
    const expiresAt = later(clock.now(), (isOwn ? hours : days * 24) * 3_600_000);
    const { count } = await prisma.passwordLink.updateMany({ where, data: { hash: hashOf(secret), expiresAt } });
    if (!count) return undefined;
    const entry = { tenant, actor: null, action: "person.password-reset-mailed", subject: id, name } as const;
    if (isOwn && !link.hash) await auditStatement(context, context.sql, entry);
  }

  const kind = isOwn ? "reset" : "invitation";
  const letter = await written({
    locale,
    headline: t(`${kind}.headline`, { admin: admin?.name ?? "" }),
    facts: [t(`${kind}.text`, { name }), t("signInName", { id }), t(`ways.${way}`, { kind, days, hours })],
    open: secret
      ? { label: t("choose"), href: url + linkPath(secret) }
      : { label: t("signIn"), href: `${url}/sign-in` },
  });
  return { reader: { name, email: link.address }, letter, secret };
}
