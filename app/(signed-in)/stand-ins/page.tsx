import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { StandInsView } from "@/components/directory/stand-ins-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("stand-ins");

export default async function StandInsPage(props: PageProps) {
  const viewer = await requireViewer("/stand-ins");
  return (
    <StandInsView
      viewer={{ ...viewer, keyholdings: undefined }}
      list={await found(services().listStandIns(viewer, await queryOf(props)))}
    />
  );
}
