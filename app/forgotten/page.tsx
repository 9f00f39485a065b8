import { connection } from "next/server";
import { ForgottenView } from "@/components/sign-in/forgotten-view.tsx";
import { services } from "@/server/boot/running.ts";
import { titled } from "../_lib/page.ts";

export const generateMetadata = titled("forgotten");

export default async function ForgottenPage() {
  await connection();
  return <ForgottenView hasMail={services().settings.hasMail} />;
}
