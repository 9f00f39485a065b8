import { IconAlertTriangle, IconClock, IconDots, IconSettings } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { Wait } from "@/server/requests/views/waits.ts";
import { StateTag } from "../../common/tag.tsx";
import type { Intent } from "../intent.ts";
import classes from "../request.module.css";
import { mayShowMore, ShowMore } from "../show-more.tsx";
import { useWaitText } from "../status.tsx";
import { Entry, Mark } from "./entry.tsx";
import { PastEntry } from "./past-entry.tsx";
import { WaitingEntry } from "./waiting-entry.tsx";

const gap = (
  <Mark tone="grey">
    <IconDots size={16} />
  </Mark>
);

/** What has happened, and who is being waited for. */
export function Timeline({ request, onIntent }: { request: RequestDetail; onIntent(intent: Intent): void }) {
  const t = useTranslations("timeline");
  return (
    <ol className={classes.timeline}>
      {request.hasEarlier && (
        <Entry mark={gap} title={undefined}>
          <ShowMore request={request} of="lines" label={t("showEarlier")} />
        </Entry>
      )}
      {request.timeline.map((entry) => (
        <PastEntry key={entry.sequence} entry={entry} />
      ))}
      {request.openTasks.map((task) => (
        <WaitingEntry key={task.id} task={task} suspended={request.suspended} onIntent={onIntent} />
      ))}
      {request.unlistedTasks > 0 && (
        <Entry mark={gap} title={t("moreTasks", { count: request.unlistedTasks })}>
          {mayShowMore(request, request.openTasks.length) && (
            <ShowMore request={request} of="places" label={t("showMore")} />
          )}
        </Entry>
      )}
      {request.waits.map((wait) => (
        <WaitEntry key={`${wait.elementId} ${wait.kind} ${wait.failed}`} wait={wait} suspended={request.suspended} />
      ))}
    </ol>
  );
}

function WaitEntry({ wait, suspended }: { wait: Wait; suspended: boolean }) {
  const textOf = useWaitText();
  const Icon = wait.failed ? IconAlertTriangle : wait.until ? IconClock : IconSettings;
  const mark = (
    <Mark tone={wait.failed ? "red" : "blue"}>
      <Icon size={16} />
    </Mark>
  );
  return (
    <Entry mark={mark} title={textOf(wait)} detail={wait.step}>
      {suspended && <StateTag state="on-hold" />}
    </Entry>
  );
}
