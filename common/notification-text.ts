import type { Named } from "../engine/base/named.ts";
import type { Translator } from "./translator.ts";

export const noticeKinds = [
  "assigned",
  "offered",
  "transferred",
  "delegated",
  "resolved",
  "needs-owner",
  "every-approval",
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

/** These ask their reader to do something about a task. */
export const callsToAct = [
  "assigned",
  "offered",
  "transferred",
  "delegated",
  "resolved",
  "reminded",
  "deadline-near",
  "deadline-passed",
] as const satisfies NoticeKind[];

/** Why what a notification says no longer holds: its reader has acted, the request has been ended, or anything else. */
export const lapses = ["handled", "withdrawn", "cancelled", "over"] as const;
export type Lapse = (typeof lapses)[number];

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
  lapse: Lapse | null;
}

/** A notification in plain text, the same in the pages and in mail. */
export function notificationText(t: Translator, notification: NotificationFacts) {
  const { kind, request, requester, actor, step, status, comment, lapse } = notification;
  const nameOf = ({ name, program }: Named) => (program === "anonymous" ? t("common.integration") : name);
  const by = actor ? nameOf(actor) : t("notifications.nobody");
  const values = { request: `${request.title} #${request.number}`, actor: by, status: status ?? "" };
  // What someone did stays true, and gets a remark. What is said of the present is said anew.
  const isDeed = ["transferred", "delegated", "resolved", "reminded"].includes(kind);
  const isOwnLapse = kind === "needs-owner" || kind === "every-approval" || kind === "deadline-passed";
  const lapsed = isOwnLapse ? kind : lapse;
  return {
    headline: t(lapse && lapsed && !isDeed ? `notifications.lapsed.${lapsed}` : `notifications.kinds.${kind}`, values),
    facts: [
      lapse && isDeed && t(lapse === "handled" ? "notifications.handled" : "notifications.over"),
      requester && t("notifications.requester", { name: nameOf(requester) }),
      step && t("notifications.step", { name: step }),
      notification.for && t(lapse ? "notifications.forThen" : "notifications.for", { name: nameOf(notification.for) }),
    ].flatMap((fact) => fact || []),
    // Every other headline that comes with a comment names its author.
    quote: comment && (kind === "ended" && actor ? t("notifications.said", { name: by, comment }) : comment),
  };
}
