import { z } from "zod";
import { answersUser } from "../directory/api-shapes.ts";
import { requireAdmin, requirePerson } from "../platform/access.ts";
import { answersNothing, unchanged } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import {
  countNotJoined,
  createInvitationLinks,
  createInvitationWorkbook,
  invitePeople,
  inviting,
  previewInvitations,
} from "./invitations.ts";
import { changePassword, createPasswordLink, passwordChange } from "./new-password.ts";
import { unlinkProvider } from "./single-sign-on.ts";

export const signInUseCases = {
  changePassword: new UseCase({
    right: (viewer) => requirePerson(viewer, "A service account has no password."),
    run: changePassword,
    // The change ends the page's sign-in, so the browser has to make a new one first.
    action: "keeps-page",
  }).route({
    method: "put",
    path: "/me/password",
    summary: "Change the caller's password",
    body: passwordChange,
    input: ({ body }) => body,
    ...answersNothing,
  }),

  createPasswordLink: new UseCase({ right: requireAdmin, run: createPasswordLink, action: "refreshes-page" }).route({
    // Not a POST, whose answer an Idempotency-Key would have us store, secret and all.
    method: "put",
    path: "/users/{id}/password-link",
    summary: "Make a one-time link for choosing a password, in place of any earlier one (admin)",
    input: ({ id }) => id,
    answer: z.object({ url: z.url(), expiresAt: z.iso.datetime() }),
    present: ({ url, expiresAt }, call) => ({ url: new URL(url, call.url).href, expiresAt: expiresAt.toISOString() }),
  }),

  countNotJoined: new UseCase({ right: requireAdmin, run: countNotJoined }),

  previewInvitations: new UseCase({
    right: requireAdmin,
    run: previewInvitations,
    action: "keeps-page",
    lane: "reports",
  }),

  invitePeople: new UseCase({ right: requireAdmin, run: invitePeople, action: "refreshes-page" }).route({
    method: "post",
    path: "/invitations",
    summary: "Mail an invitation to people who have not joined (admin)",
    body: inviting,
    input: ({ body }) => body,
    answer: z.object({ invited: z.array(z.string()), withoutEmail: z.array(z.string()) }),
    present: unchanged,
  }),

  createInvitationLinks: new UseCase({ right: requireAdmin, run: createInvitationLinks }).route({
    // Not a POST, for the same reason as one person's link.
    method: "put",
    path: "/password-links",
    summary: "Make a one-time link for each person who has not joined (admin)",
    body: inviting,
    input: ({ body }) => body,
    answer: z.object({
      items: z.array(z.object({ id: z.string(), name: z.string(), email: z.string().nullable(), url: z.url() })),
      expiresAt: z.iso.datetime(),
    }),
    present: ({ items, expiresAt }, call) => ({
      items: items.map((item) => ({ ...item, url: new URL(item.url, call.url).href })),
      expiresAt: expiresAt.toISOString(),
    }),
  }),

  createInvitationWorkbook: new UseCase({
    right: requireAdmin,
    run: createInvitationWorkbook,
    action: "refreshes-page",
  }),

  unlinkProvider: new UseCase({ right: requireAdmin, run: unlinkProvider, action: "refreshes-page" }).route({
    method: "delete",
    path: "/users/{id}/single-sign-on",
    summary: "Unlink a person from their account at the OIDC provider (admin)",
    input: ({ id }) => id,
    ...answersUser,
  }),
};
