import { answersUser } from "../directory/api-shapes.ts";
import { requireAdmin, requirePerson } from "../platform/access.ts";
import { answersNothing } from "../platform/route.ts";
import { UseCase } from "../platform/use-case.ts";
import { changePassword, passwordChange } from "./new-password.ts";
import { unlinkProvider } from "./single-sign-on.ts";

export const signInUseCases = {
  changePassword: new UseCase({
    right: (viewer) => requirePerson(viewer, "A service account has no password."),
    run: changePassword,
    // The change ends the page's sign-in, so the browser has to make a new one first.
    action: "keeps-page",
  }).route({
    // Not a POST, for which an Idempotency-Key would have us store a quick hash of the passwords.
    method: "put",
    path: "/me/password",
    summary: "Change the caller's password",
    body: passwordChange,
    input: ({ body }) => body,
    ...answersNothing,
  }),

  unlinkProvider: new UseCase({ right: requireAdmin, run: unlinkProvider, action: "refreshes-page" }).route({
    method: "delete",
    path: "/users/{id}/single-sign-on",
    summary: "Unlink a person from their account at the OIDC provider (admin)",
    input: ({ id }) => id,
    ...answersUser,
  }),
};
