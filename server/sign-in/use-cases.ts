import { z } from "zod";
import { answersUser } from "../directory/api-shapes.ts";
import { requireAdmin, requirePerson } from "../platform/access.ts";
import { answersNothing } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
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

  createPasswordLink: new UseCase({ right: requireAdmin, run: createPasswordLink, action: "keeps-page" }).route({
    // Not a POST, whose answer an Idempotency-Key would have us store, secret and all.
    method: "put",
    path: "/users/{id}/password-link",
    summary: "Make a one-time link for choosing a password, in place of any earlier one (admin)",
    input: ({ id }) => id,
    answer: z.object({ url: z.url(), expiresAt: z.iso.datetime() }),
    present: ({ url, expiresAt }, call) => ({ url: new URL(url, call.url).href, expiresAt: expiresAt.toISOString() }),
  }),

  unlinkProvider: new UseCase({ right: requireAdmin, run: unlinkProvider, action: "refreshes-page" }).route({
    method: "delete",
    path: "/users/{id}/single-sign-on",
    summary: "Unlink a person from their account at the OIDC provider (admin)",
    input: ({ id }) => id,
    ...answersUser,
  }),
};
