import { z } from "zod";
import { countUnread, listNotifications, marking, markRead } from "../../notifications/list.ts";
import { noticeKinds } from "../../notifications/notices.ts";
import {
  type NotificationSettings,
  notificationSettings,
  saveNotificationSettings,
  settingsChange,
} from "../../notifications/preferences.ts";
import type { NotificationView } from "../../notifications/views.ts";
import type { Page } from "../../platform/paging.ts";
import { type Mount, route } from "./route.ts";
import { answersNothing, pageSchema } from "./schemas.ts";

const optional = z.string().nullable();

const notificationSchema = z.object({
  ...{ id: z.string(), kind: z.enum(noticeKinds), at: z.iso.datetime(), unread: z.boolean(), requestId: z.string() },
  ...{ taskId: optional, actor: optional, for: optional, status: optional, comment: optional },
});

const notificationOf = ({
  id,
  kind,
  at,
  unread,
  request,
  taskId,
  actor,
  status,
  comment,
  ...rest
}: NotificationView) => ({
  ...{ id, kind, at: at.toISOString(), unread, requestId: request.id },
  ...{ taskId, actor: actor?.id ?? null, for: rest.for?.id ?? null, status, comment },
});

const settings = {
  path: "/notifications/settings",
  answer: z.object({ mail: z.boolean(), mailAvailable: z.boolean(), email: optional }),
  present: (saved: NotificationSettings) => saved,
};

export const notificationRoutes: Mount[] = [
  route({
    method: "get",
    path: "/notifications",
    summary: "List the caller's notifications, newest first",
    query: z.object({ after: z.string().optional(), unread: z.boolean().optional() }),
    answer: pageSchema(notificationSchema).extend({ unread: z.int() }),
    present: ({ items, ...rest }: Page<NotificationView> & { unread: number }) => ({
      items: items.map(notificationOf),
      ...rest,
    }),
    run: async ({ context, viewer, query }) => ({
      ...(await listNotifications(context, viewer, query)),
      unread: await countUnread(context, viewer),
    }),
  }),
  route({
    method: "put",
    path: "/notifications/read",
    summary: "Mark the caller's notifications as read: these, or one and all before it",
    body: marking,
    ...answersNothing,
    run: ({ context, viewer, body }) => markRead(context, viewer, body),
  }),
  route({
    ...settings,
    method: "get",
    summary: "Read whether the caller gets mail",
    run: ({ context, viewer }) => notificationSettings(context, viewer),
  }),
  route({
    ...settings,
    method: "put",
    summary: "Turn the caller's mail on or off",
    body: settingsChange,
    run: ({ context, viewer, body }) => saveNotificationSettings(context, viewer, body),
  }),
];
