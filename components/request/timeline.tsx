import { ActionIcon, Menu, Text } from "@mantine/core";
import {
  IconAlertTriangle,
  IconCheck,
  IconClock,
  IconDots,
  IconFlag,
  IconPoint,
  IconSettings,
  IconX,
} from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { RequestDetail } from "@/server/requests/detail.ts";
import type { OpenTask } from "@/server/requests/open-tasks.ts";
import type { TimelineEntry } from "@/server/requests/timeline.ts";
import type { Wait } from "@/server/requests/waits.ts";
import { Avatar, useNameOf } from "../common/person.tsx";
import { StateTag, StatusTag, Tag, type Tone, toneOf } from "../common/tag.tsx";
import { Time } from "../common/time.tsx";
import { useWords } from "../common/use-words.ts";
import { useAskedText } from "../policy/use-sentences.ts";
import { actionsOf, type Intent } from "./intent.ts";
import classes from "./request.module.css";
import { useWaitText } from "./status.tsx";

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
        <WaitingEntry key={task.id} task={task} suspended={request.suspended} onIntent={onIntent} />
      ))}
      {request.waits.map((wait) => (
        <WaitEntry key={`${wait.elementId} ${wait.kind} ${wait.failed}`} wait={wait} suspended={request.suspended} />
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
          <Text component="span" fw={500} suppressHydrationWarning>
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

const happeningTones = { scheduled: "grey", "timed-out": "amber", overdue: "amber", incident: "red" } as const;

function PastEntry({ entry }: { entry: TimelineEntry }) {
  const t = useTranslations("timeline");
  const { actor, at, comment, step = "" } = entry;
  const nameOf = useNameOf();
  const byActor = actor
    ? { at, comment, title: nameOf(actor), mark: <Avatar person={actor} size={28} /> }
    : {
        at,
        comment,
        title: t("system"),
        mark: (
          <Mark tone="grey">
            <IconSettings size={16} />
          </Mark>
        ),
      };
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

interface WaitingProps {
  task: OpenTask;
  suspended: boolean;
  onIntent(intent: Intent): void;
}

function WaitingEntry({ task, suspended, onIntent }: WaitingProps) {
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
      <StateTag state={suspended ? "on-hold" : task.needsOwner ? "needs-owner" : "open"} />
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
