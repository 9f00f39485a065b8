import { IconAlertTriangle, IconArrowRight, IconClock, IconRefresh, IconSend } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { TimelineEntry } from "@/server/requests/views/timeline.ts";
import { Tag } from "../../common/tag.tsx";
import { useWords } from "../../common/use-words.ts";
import { Entry, Mark, useAuthor } from "./entry.tsx";

/** What follows from a rule, and is nobody's doing. */
const happenings = {
  informed: [IconSend, "grey"],
  turn: [IconArrowRight, "grey"],
  "passed-on": [IconArrowRight, "amber"],
  "deadline-near": [IconClock, "grey"],
  "deadline-passed": [IconClock, "amber"],
  "round-outdated": [IconRefresh, "amber"],
  rerouted: [IconRefresh, "amber"],
  "rejection-upheld": [IconAlertTriangle, "amber"],
  "changed-after-approval": [IconAlertTriangle, "amber"],
} as const;

const isHappening = (kind: string): kind is keyof typeof happenings => kind in happenings;
const mostNamed = 10;

export function ActionLine({ entry }: { entry: Extract<TimelineEntry, { kind: "action" }> }) {
  const t = useTranslations();
  const words = useWords();
  const author = useAuthor(entry.actor);
  const { action, at, comment, step = t("request.resubmission") } = entry;
  const { kind, people = [], fields = [], target = "" } = action;
  const names = people.slice(0, mostNamed).map(({ name }) => name);
  const others = people.length - names.length;
  const values = {
    step,
    target,
    hasTarget: String(target !== ""),
    count: people.length + fields.length,
    people: others
      ? `${names.join(t("common.comma"))} ${t("common.andMorePeople", { count: others })}`
      : words.list(names),
    fields: words.list(fields),
    from: ("from" in action && action.from?.name) || "",
    by: "by" in action ? action.by : "",
  };
  const sentence = t(`timeline.actions.${kind}`, values);
  if (isHappening(kind)) {
    const [Icon, tone] = happenings[kind];
    const mark = (
      <Mark tone={tone}>
        <Icon size={16} />
      </Mark>
    );
    return <Entry mark={mark} title={t(`timeline.happenings.${kind}`)} detail={sentence} at={at} />;
  }
  return (
    <Entry {...author} {...{ at, comment }} detail={sentence}>
      {kind.startsWith("returned") && <Tag tone="amber">{t("states.returned")}</Tag>}
      {entry.requesterHadAccess && <Tag tone="amber">{t("exceptions.kinds.requester-had-access")}</Tag>}
    </Entry>
  );
}
