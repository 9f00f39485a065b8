import { redirect } from "next/navigation";
import { SetupView } from "@/components/sign-in/setup-view.tsx";
import { services } from "@/server/boot/running.ts";
import { type PageProps, queryOf, titled } from "../_lib/page.ts";

export const generateMetadata = titled("setup");

export default async function SetupPage(props: PageProps) {
  const { token = "" } = await queryOf(props);
  if (!(await services().signIn.acceptsSetup(token))) redirect("/sign-in");
  return <SetupView token={token} timeZone={await services().signIn.timeZoneToChoose()} />;
}
