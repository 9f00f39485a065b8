import { requireViewer } from "@/app/_lib/auth.ts";
import { found, type PageProps, queryOf, titled } from "@/app/_lib/page.ts";
import { CalendarView } from "@/components/directory/calendar-view.tsx";
import { services } from "@/server/boot/running.ts";

export const generateMetadata = titled("calendar");

export default async function CalendarPage(props: PageProps) {
  const viewer = await requireViewer("/calendar");
  const calendar = await found(services().readCalendar(viewer, await queryOf(props)));
  return <CalendarView calendar={calendar} choosesTenant={!viewer.tenant} />;
}
