import { getLocale } from "next-intl/server";
import { SignInView } from "@/components/sign-in/sign-in-view.tsx";
import { services } from "@/server/running.ts";
import { type PageProps, queryOf, titled } from "../_lib/page.ts";

export const generateMetadata = titled("signIn");

export default async function SignInPage(props: PageProps) {
  const { next = "" } = await queryOf(props);
  // Only a path of ours, so that a link cannot send someone on to another site.
  const returnTo = /^\/[a-z][\w\-/?=&%]*$/.test(next) ? next : "/inbox";
  const samplePeople = await services().samplePeople(await getLocale());
  return <SignInView returnTo={returnTo} samplePeople={samplePeople} needsSetup={await services().needsSetup()} />;
}
