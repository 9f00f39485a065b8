import { getLocale } from "next-intl/server";
import { providerRefusals } from "@/common/provider-refusals.ts";
import { SignInView } from "@/components/sign-in/sign-in-view.tsx";
import { services } from "@/server/boot/running.ts";
import { type PageProps, queryOf, titled } from "../_lib/page.ts";

export const generateMetadata = titled("signIn");

export default async function SignInPage(props: PageProps) {
  const query = await queryOf(props);
  // After a failed single sign-on, next-auth says where the person was going in its own way.
  const next = query.next ?? query.callbackUrl?.replace(/^https?:\/\/[^/]+/, "") ?? "";
  // Only a path of ours, so that a link cannot send someone on to another site.
  const returnTo = /^\/[a-z][\w\-/?=&%]*$/.test(next) ? next : "/inbox";
  const samplePeople = await services().signIn.samplePeople(await getLocale());
  const { oidc } = services().settings;
  const refusal = providerRefusals.find((reason) => reason === query.error);
  return (
    <SignInView
      returnTo={returnTo}
      samplePeople={samplePeople}
      needsSetup={await services().signIn.needsSetup()}
      provider={oidc && { name: oidc.name, problem: query.error ? (refusal ?? "failed") : undefined }}
    />
  );
}
