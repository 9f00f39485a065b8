import { ActionIcon, Menu, Text } from "@mantine/core";
import { IconCheck, IconDots, IconFlag, IconPoint, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { RequestDetail } from "@/server/requests/detail.ts";
import type { OpenTask } from "@/server/requests/open-tasks.ts";
import type { TimelineEntry } from "@/server/requests/timeline.ts";
import { Avatar } from "../common/person.tsx";
import { StateTag, StatusTag, Tag, type Tone, toneOf } from "../common/tag.tsx";
import { Time } from "../common/time.tsx";
import { useWords } from "../common/use-words.ts";
import { useAskedText } from "../policy/use-sentences.ts";
import { actionsOf, type Intent } from "./intent.ts";
import classes from "./request.module.css";

/** What has happened, who is being waited for, and the steps to come. */
export function Timeline({ request, onIntent }: { request: RequestDetail; onIntent(intent: Intent): void }) {
  const t = useTranslations("timeline");
  const askedText = useAskedText();
  return (
    <ol className={classes.timeline}>
      {request.timeline.map((entry) => (
        <PastEntry key={entry.sequence} entry={entry} />
      ))}
      {request.openTasks.map((task) => (
        <WaitingEntry key={task.id} task={task} onIntent={onIntent} />
      ))}
      {request.ahead.map(({ id, name, asked }) => (
        <Entry
          key={id}
          mark={
            <Mark tone="grey">
              <IconPoint size={16} />
            </Mark>
          }
          title={name}
          detail={askedText(asked)}
        >
          <Tag tone="grey">{t("ahead")}</Tag>
        </Entry>
      ))}
    </ol>
  );
}

interface EntryProps {
  mark: ReactNode;
  title: string | undefined;
  detail?: string;
  at?: Date;
  comment?: string;
  children?: ReactNode;
}

function Entry({ mark, title, detail, at, comment, children }: EntryProps) {
  return (
    <li className={classes.entry}>
      {mark}
      <div className={classes.entryBody}>
        <div className={classes.entryLine}>
          <Text component="span" fw={500}>
            {title}
          </Text>
          {children}
          {detail && (
            <Text component="span" c="dimmed" fz={13}>
              {detail}
            </Text>
          )}
          {at && (
            <span className={classes.when}>
              <Time at={at} />
            </span>
          )}
        </div>
        {comment && <p className={classes.comment}>{comment}</p>}
      </div>
    </li>
  );
}

function Mark({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={classes.mark} data-tone={tone}>
      {children}
    </span>
  );
}

function PastEntry({ entry }: { entry: TimelineEntry }) {
  const t = useTranslations("timeline");
  const { actor, at, comment, step = "" } = entry;
  const byActor = { at, comment, title: actor?.name ?? t("system"), mark: <Avatar person={actor} size={28} /> };
  switch (entry.kind) {
    case "decided":
      return (
        <Entry {...byActor} detail={entry.for ? t("stepFor", { step, person: entry.for.name }) : step}>
          <StateTag state={entry.decision} />
          {entry.override && <Tag tone="amber">{t("override")}</Tag>}
        </Entry>
      );
    case "transferred":
      return (
        <Entry
          {...byActor}
          detail={t(entry.from ? "moved" : "assigned", {
            step,
            from: entry.from?.name ?? "",
            to: entry.to?.name ?? "—",
          })}
        />
      );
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
      const ending = entry.status === "cancelled" ? byActor : { at, mark, title: t("ended") };
      return (
        <Entry {...ending}>
          <StatusTag status={entry.status} />
        </Entry>
      );
    }
    default:
      return <Entry {...byActor} detail={t(entry.kind, { step })} />;
  }
}

function WaitingEntry({ task, onIntent }: { task: OpenTask; onIntent(intent: Intent): void }) {
  const t = useTranslations();
  const words = useWords();
  const who =
    task.assignee?.name ??
    (words.list(
      task.candidates.map(({ name }) => name),
      "disjunction",
    ) ||
      t("tally.vacant"));
  return (
    <Entry mark={<Avatar person={task.assignee} size={28} />} title={who}>
      <StateTag state={task.needsOwner ? "needs-owner" : "open"} />
      <Text component="span" c="dimmed" fz={13}>
        {task.name}
        {task.dueAt && (
          <>
            {" "}
            · {t("inbox.due")} <Time at={task.dueAt} />
          </>
        )}
      </Text>
      {task.may.reassign && (
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon variant="default" size={24} ml="auto" aria-label={t("actions.manageTask", { person: who })}>
              <IconDots size={15} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item onClick={() => onIntent({ kind: "reassign", task })}>{t("actions.reassign")}</Menu.Item>
            {task.may.override &&
              actionsOf(task).map((action) => (
                <Menu.Item key={action} onClick={() => onIntent({ kind: "decide", task, action, override: true })}>
                  {t(`actions.override.${action}`)}
                </Menu.Item>
              ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </Entry>
  );
}
