import type { createTranslator } from "next-intl";
import type { Named } from "../engine/base/named.ts";
import type { Messages } from "../messages/index.ts";
import type { NotificationView } from "../server/notifications/views.ts";

export type Translator = ReturnType<typeof createTranslator<Messages>>;

/** A notification in plain text, the same in the pages and in mail. */
export function wordsOf(t: Translator, notification: NotificationView) {
  const { kind, request, requester, actor, step, status, comment } = notification;
  const nameOf = ({ name, program }: Named) => (program === "anonymous" ? t("common.integration") : name);
  const by = actor ? nameOf(actor) : t("notifications.nobody");
  return {
    headline: t(`notifications.kinds.${kind}`, {
      request: `${request.title} #${request.number}`,
      actor: by,
      status: status ?? "",
    }),
    facts: [
      requester && t("notifications.requester", { name: nameOf(requester) }),
      step && t("notifications.step", { name: step }),
      notification.for && t("notifications.for", { name: nameOf(notification.for) }),
    ].flatMap((fact) => fact || []),
    // Every other headline that comes with a comment names its author.
    quote: comment && (kind === "ended" && actor ? t("notifications.said", { name: by, comment }) : comment),
  };
}
