import { limits } from "../../engine/base/limits.ts";
import { isRefusal, Refusal } from "../../engine/base/refusal.ts";
import { sizeOf } from "../../engine/base/value.ts";
import { type useCases, useCasesByName } from "../api/use-cases.ts";
import type { Viewer } from "../platform/access.ts";
import { intake } from "../platform/bodies.ts";
import type { Context } from "../platform/context.ts";
import type { ServerAction } from "../platform/use-case.ts";
import { withNames } from "../requests/refusal-names.ts";
import { askForReset } from "../sign-in/forgotten.ts";
import { passwordLinkHolder, redeemPasswordLink } from "../sign-in/new-password.ts";
import { acceptsSetup, needsSetup, setUp, timeZoneToChoose } from "../sign-in/setup.ts";
import { signInAsSample, signInSeconds, signInWithPassword, signOut, viewerOf } from "../sign-in/sign-in.ts";
import { signInWithProvider } from "../sign-in/single-sign-on.ts";
import { samplePeople } from "./demo/sample-people.ts";

type UseCases = typeof useCases;
export type InputOf<Name extends keyof UseCases> = Parameters<UseCases[Name]["run"]>[2];
export type OutputOf<Name extends keyof UseCases> =
  ReturnType<UseCases[Name]["run"]> extends Promise<infer Output> ? Output : never;

/** The use cases that are declared with an `action`. */
export type ActionName = {
  [Name in keyof UseCases]: UseCases[Name]["action"] extends undefined ? never : Name;
}[keyof UseCases];

type BoundUseCases = { [Name in keyof UseCases]: (viewer: Viewer, input: InputOf<Name>) => Promise<OutputOf<Name>> };

export type Services = ReturnType<typeof servicesOver>;

/** What the pages' code on the server can ask for. */
export function servicesOver(context: Context) {
  const bound = Object.fromEntries(
    [...useCasesByName].map(([name, useCase]) => [
      name,
      (viewer: Viewer, input: unknown) => useCase.run(context, viewer, input),
    ]),
  ) as BoundUseCases;
  const { secret, demo, oidc, publicUrl, mail } = context.settings;
  return {
    ...bound,

    /** The browser's door. It chooses both the name and the input, whatever their types say. */
    async perform<Name extends ActionName>(
      viewer: Viewer,
      name: Name,
      input: InputOf<Name>,
    ): Promise<{ output: OutputOf<Name>; action: ServerAction }> {
      const action = useCasesByName.get(name)?.action;
      if (!action) throw new Refusal("not-found", "There is no such action.");
      // React's encoding lets a list name another many times over, so a small body can stand for a vast value.
      if (sizeOf(input) > limits.madeVariableSize) throw new Refusal("too-large", "What was sent is too large.");
      try {
        return { output: await bound[name](viewer, input), action };
      } catch (error) {
        throw isRefusal(error) ? await withNames(context, viewer, error, input) : error;
      }
    },

    /** These have no viewer and no declared right, so they are not use cases and `perform` cannot reach them. */
    signIn: {
      needsSetup: needsSetup.bind(null, context),
      acceptsSetup: acceptsSetup.bind(null, context),
      timeZoneToChoose: timeZoneToChoose.bind(null, context),
      setUp: setUp.bind(null, context),
      passwordLinkHolder: passwordLinkHolder.bind(null, context),
      redeemPasswordLink: redeemPasswordLink.bind(null, context),
      askForReset: askForReset.bind(null, context),
      samplePeople: samplePeople.bind(null, context),
      signInAsSample: signInAsSample.bind(null, context),
      signInWithPassword: signInWithPassword.bind(null, context),
      signInWithProvider: signInWithProvider.bind(null, context),
      signOut: signOut.bind(null, context),
      viewerOf: viewerOf.bind(null, context),
    },

    intake,
    live: context.live,
    settings: { secret, demo, oidc, publicUrl, signInSeconds, hasMail: mail !== undefined },
  };
}
