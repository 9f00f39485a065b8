import { redirect } from "next/navigation";
import { getServerSession, type NextAuthOptions } from "next-auth";
import credentials from "next-auth/providers/credentials";
import { cache } from "react";
import { isRefusal, messageOf } from "@/engine/base/refusal.ts";
import { services } from "@/server/boot/running.ts";
import type { Viewer } from "@/server/platform/access.ts";
import type { SignIn } from "@/server/sign-in/sign-in.ts";
import { oidcProvider } from "./oidc.ts";

declare module "next-auth" {
  interface User extends SignIn {
    /** Why someone whom the OIDC provider knows is not let in here. */
    refused?: string;
  }
  interface Session {
    signIn: SignIn;
  }
}

export function authOptions(): NextAuthOptions {
  const { secret, demo, oidc } = services().settings;
  const { signInWithPassword, signInAsSample, signInWithProvider } = services().signIn;
  const password = credentials({
    id: "password",
    credentials: { id: {}, password: {} },
    authorize: (given) =>
      signInWithPassword(given?.id, given?.password).catch((error) => {
        // next-auth hands an error's message to the browser.
        if (isRefusal(error)) throw new Error("locked");
        console.error("A sign-in failed:", messageOf(error));
        throw new Error("failed");
      }),
  });
  const sample = credentials({
    id: "sample",
    credentials: { id: {} },
    authorize: (given) => signInAsSample(given?.id),
  });
  return {
    secret,
    providers: [password, ...(demo ? [sample] : []), ...(oidc ? [oidcProvider(oidc, signInWithProvider)] : [])],
    session: { strategy: "jwt", maxAge: 7 * 24 * 3600 },
    pages: { signIn: "/sign-in", error: "/sign-in" },
    callbacks: {
      signIn: ({ user }) => (user.refused ? `/sign-in?error=${user.refused}` : true),
      jwt: ({ token, user }) => (user ? { sub: user.id, stamp: user.stamp } : token),
      session: ({ session: { expires }, token }) => ({
        expires,
        signIn: { id: String(token.sub), stamp: String(token.stamp) },
      }),
    },
  };
}

export const currentViewer = cache(async (): Promise<Viewer | undefined> => {
  const session = await getServerSession(authOptions());
  return session ? services().signIn.viewerOf(session.signIn) : undefined;
});

/** `returnTo` is where to go on to after signing in. */
export async function requireViewer(returnTo?: string): Promise<Viewer> {
  return (
    (await currentViewer()) ?? redirect(returnTo ? `/sign-in?${new URLSearchParams({ next: returnTo })}` : "/sign-in")
  );
}
