import { redirect } from "next/navigation";
import { getServerSession, type NextAuthOptions } from "next-auth";
import type { JWT } from "next-auth/jwt";
import credentials from "next-auth/providers/credentials";
import { cache } from "react";
import { isRefusal, messageOf } from "@/engine/base/refusal.ts";
import { services } from "@/server/boot/running.ts";
import type { Viewer } from "@/server/platform/access.ts";
import type { SignIn } from "@/server/sign-in/sign-in.ts";
import { currentLanguage } from "./language.ts";
import { oidcProvider } from "./oidc.ts";
import { currentSource } from "./source.ts";

declare module "next-auth" {
  interface User extends SignIn {
    /** Why someone whom the OIDC provider knows is not let in here. */
    refused?: string;
  }
  interface Session {
    signIn: SignIn;
  }
}

const signInIn = ({ sub, key, stamp }: JWT): SignIn => ({ id: String(sub), key: String(key), stamp: String(stamp) });

export function authOptions(): NextAuthOptions {
  const { secret, demo, oidc, signInSeconds } = services().settings;
  const { signInWithPassword, signInAsSample, signInWithProvider, signOut } = services().signIn;
  const password = credentials({
    id: "password",
    credentials: { id: {}, password: {} },
    authorize: async (given) =>
      signInWithPassword(given?.id, given?.password, await currentSource()).catch((error) => {
        // next-auth hands an error's message to the browser.
        if (isRefusal(error)) throw new Error("locked");
        console.error("A sign-in failed:", messageOf(error));
        throw new Error("failed");
      }),
  });
  const sample = credentials({
    id: "sample",
    credentials: { id: {} },
    authorize: async (given) => signInAsSample(given?.id, await currentSource()),
  });
  const provider =
    oidc &&
    oidcProvider(oidc, async (confirmed) =>
      signInWithProvider(confirmed, await currentSource(), await currentViewer()),
    );
  return {
    secret,
    providers: [password, ...(demo ? [sample] : []), ...(provider ? [provider] : [])],
    session: { strategy: "jwt", maxAge: signInSeconds },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    callbacks: {
      signIn: ({ user }) => (user.refused ? `/sign-in?error=${user.refused}` : true),
      jwt: ({ token, user }) => (user ? { sub: user.id, key: user.key, stamp: user.stamp } : token),
      session: ({ session: { expires }, token }) => ({ expires, signIn: signInIn(token) }),
    },
    events: {
      signOut: ({ token }) => signOut(signInIn(token)),
      // The cookie is about to be replaced, after which nobody could sign out of the sign-in that it held.
      async signIn() {
        const earlier = await currentSignIn();
        if (earlier) await signOut(earlier);
      },
    },
  };
}

/** What the cookie says, which may no longer hold. */
export const currentSignIn = cache(async () => (await getServerSession(authOptions()))?.signIn);

export const currentViewer = cache(async (): Promise<Viewer | undefined> => {
  const signIn = await currentSignIn();
  const viewer = signIn && (await services().signIn.viewerOf(signIn));
  return viewer && { ...viewer, language: await currentLanguage() };
});

/** `returnTo` is where to go on to after signing in. */
export async function requireViewer(returnTo?: string): Promise<Viewer> {
  return (
    (await currentViewer()) ?? redirect(returnTo ? `/sign-in?${new URLSearchParams({ next: returnTo })}` : "/sign-in")
  );
}
