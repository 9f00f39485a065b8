import { IconAlertTriangle, IconCheck, IconClock, IconFlag, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { TimelineEntry } from "@/server/requests/views/timeline.ts";
import { StateTag, StatusTag, Tag, toneOf } from "../../common/tag.tsx";
import { ActionLine } from "./action-line.tsx";
import { Entry, Mark, useAuthor } from "./entry.tsx";

const happeningTones = { scheduled: "grey", "timed-out": "amber", overdue: "amber", incident: "red" } as const;

export function PastEntry({ entry }: { entry: TimelineEntry }) {
  const t = useTranslations("timeline");
  const { actor, at, comment, step = "" } = entry;
  const byActor = { ...useAuthor(actor), at, comment };
  switch (entry.kind) {
    case "scheduled":
    case "timed-out":
    case "overdue":
    case "incident": {
      const Icon = entry.kind === "incident" ? IconAlertTriangle : IconClock;
      const mark = (
        <Mark tone={happeningTones[entry.kind]}>
          <Icon size={16} />
        </Mark>
      );
      return <Entry mark={mark} title={t(entry.kind)} detail={step} at={at} />;
    }
    case "retried":
    case "stopped":
      return <Entry {...byActor} detail={step ? t(entry.kind, { step }) : t(`${entry.kind}Unnamed`)} />;
    case "decided":
      return <Vote entry={entry} />;
    case "action":
      return <ActionLine entry={entry} />;
    case "verdict": {
      const mark = (
        <Mark tone={toneOf[entry.verdict]}>
          {entry.verdict === "accepted" ? <IconCheck size={16} /> : <IconX size={16} />}
        </Mark>
      );
      return (
        <Entry
          mark={mark}
          title={t(entry.verdict, { step })}
          detail={t("votes", { approved: entry.approved, seats: entry.seats })}
          at={at}
        />
      );
    }
    case "ended": {
      const mark = (
        <Mark tone={toneOf[entry.status]}>
          <IconFlag size={16} />
        </Mark>
      );
      const ending =
        entry.status === "cancelled" || entry.status === "withdrawn" ? byActor : { at, mark, title: t("ended") };
      return (
        <Entry {...ending} detail={entry.isUnread ? t("unread") : undefined}>
          <StatusTag status={entry.status} />
        </Entry>
      );
    }
    default:
      return <Entry {...byActor} detail={t(entry.kind, { step })} />;
  }
}

function Vote({ entry }: { entry: Extract<TimelineEntry, { kind: "decided" }> }) {
  const t = useTranslations("timeline");
  const kinds = useTranslations("exceptions.kinds");
  const { actor, at, comment, step = "", automatic, fate } = entry;
  // A vote that is carried over or repeated was once cast in person. One that a deadline cast never was.
  const isOwn = automatic === "carried-over" || automatic === "repeated";
  // A message cannot select on a word with a hyphen.
  const by = automatic?.replace("-", "");
  const { mark, title = "" } = useAuthor(isOwn ? entry.for : actor);
  return (
    <Entry
      {...{ mark, at, comment }}
      title={entry.for && !isOwn ? t("personFor", { person: title, holder: entry.for.name }) : title}
      detail={by ? t("decidedBy", { step, by }) : step}
    >
      <StateTag state={entry.decision} />
      {entry.override && <Tag tone="amber">{t("override")}</Tag>}
      {entry.requesterHadAccess && <Tag tone="amber">{kinds("requester-had-access")}</Tag>}
      {automatic && <Tag tone="blue">{t(automatic === "carried-over" ? "carriedOver" : "automatic")}</Tag>}
      {fate && <Tag tone={fate === "changed-since" ? "amber" : "grey"}>{t(`fates.${fate}`)}</Tag>}
    </Entry>
  );
}
