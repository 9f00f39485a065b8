import { PasswordLinkView } from "@/components/sign-in/password-link-view.tsx";
import { services } from "@/server/boot/running.ts";
import { type PageProps, queryOf, titled } from "../_lib/page.ts";

export const generateMetadata = titled("password");

export default async function PasswordPage(props: PageProps) {
  const { token = "" } = await queryOf(props);
  return <PasswordLinkView token={token} person={await services().signIn.passwordLinkHolder(token)} />;
}
