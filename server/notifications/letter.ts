import { html } from "hono/html";
import { createFormatter, createTranslator } from "next-intl";
import { accountNoticeText } from "../../common/audit-text.ts";
import { notificationText } from "../../common/notification-text.ts";
import type { Translator } from "../../common/translator.ts";
import { valueText } from "../../common/value-text.ts";
import { type Locale, messages } from "../../messages/index.ts";
import type { AccountNotice } from "./account-notices.ts";
import type { NotificationView } from "./views.ts";

const styles = {
  page: "max-width:520px;margin:0 auto;padding:24px 16px;font:14px/1.6 system-ui,sans-serif;color:#1f2329",
  quiet: "margin:0;color:#5f6672",
  quote: "margin:16px 0 0;padding:10px 14px;background:#f4f5f7;border-radius:6px;white-space:pre-wrap",
  button: "display:inline-block;padding:8px 20px;background:#2b5ce6;color:#fff;border-radius:6px;text-decoration:none",
};

/** On one line, so that a value cannot pass for another fact. */
const brief = (text: string) => text.replace(/\s+/g, " ").replace(/^(.{200}).+/u, "$1…");

const stopLink = (t: Translator, url: string) => ({
  label: t("notifications.letter.stop"),
  href: `${url}/notifications`,
});

/** Its links only open pages, and carry no token: mail scanners follow them. */
export function letterOf(notification: NotificationView, locale: Locale, url: string, timeZone: string) {
  const t = createTranslator({ locale, messages: messages[locale] });
  const { headline, facts: about, quote } = notificationText(t, notification);
  const textOf = valueText(t, createFormatter({ locale, timeZone }), locale);
  const facts = [
    ...notification.summary.map(({ label, value }) => t("inbox.label", { label }) + brief(textOf(value))),
    ...about,
  ];
  const open = { label: t("notifications.letter.open"), href: `${url}/requests/${notification.request.id}` };
  return written({ locale, headline, facts, quote, open, stop: stopLink(t, url) });
}

/** One about their own account cannot be turned off, since whoever took over an account could do that first. */
export function accountLetterOf(notice: AccountNotice, locale: Locale, url: string) {
  const t = createTranslator({ locale, messages: messages[locale] });
  const { headline, facts } = accountNoticeText(t, notice);
  if (notice.kind !== "account-changed") {
    const open = { label: t("notFound.back"), href: `${url}/inbox` };
    return written({ locale, headline, facts, open, stop: stopLink(t, url) });
  }
  const open = { label: t("titles.account"), href: `${url}/account` };
  return written({ locale, headline, facts: [...facts.map(brief), t("audit.ifUnexpected")], open });
}

type Link = { label: string; href: string };

interface Letter {
  locale: Locale;
  headline: string;
  facts: string[];
  quote?: string | null;
  open: Link;
  stop?: Link;
}

export async function written({ locale, headline, facts, quote, open, stop }: Letter) {
  const paragraphs = [
    headline,
    facts.join("\n"),
    quote
      ?.split(/\r\n?|\n/)
      .map((line) => `> ${line}`)
      .join("\n"),
    ...[open, stop].map((link) => link && `${link.label}\n${link.href}`),
  ];
  const page = await html`<!doctype html>
<html lang="${locale}"><body><div style="${styles.page}">
<h1 style="margin:0 0 8px;font-size:18px">${headline}</h1>
${facts.map((fact) => html`<p style="${styles.quiet}">${fact}</p>`)}
${quote && html`<p style="${styles.quote}">${quote}</p>`}
<p style="margin:20px 0 28px"><a href="${open.href}" style="${styles.button}">${open.label}</a></p>
${stop && html`<a href="${stop.href}" style="${styles.quiet};font-size:12px">${stop.label}</a>`}
</div></body></html>`;
  return { subject: headline, text: paragraphs.filter(Boolean).join("\n\n"), html: String(page) };
}
