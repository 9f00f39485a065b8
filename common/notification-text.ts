import type { Named } from "../engine/base/named.ts";
import type { Translator } from "./translator.ts";

export const noticeKinds = [
  "assigned",
  "offered",
  "transferred",
  "delegated",
  "resolved",
  "needs-owner",
  "ended",
  "returned",
  "copied",
  "informed",
  "mentioned",
  "commented",
  "reminded",
  "deadline-near",
  "deadline-passed",
] as const;
export type NoticeKind = (typeof noticeKinds)[number];

/** What a notification's text is made from. */
export interface NotificationFacts {
  kind: NoticeKind;
  request: { id: string; number: string; title: string };
  requester: Named | null;
  actor: Named | null;
  /** The person whom the reader stands in for. */
  for: Named | null;
  step: string | null;
  status: string | null;
  comment: string | null;
}

/** A notification in plain text, the same in the pages and in mail. */
export function notificationText(t: Translator, notification: NotificationFacts) {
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
