import { Group, Text } from "@mantine/core";
import Link from "next/link";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { InboxRow } from "@/server/requests/lists/inbox.ts";
import { Requester, useNameOf } from "../common/person.tsx";
import { StateTag, Tag } from "../common/tag.tsx";
import { Age } from "../common/time.tsx";
import { Due } from "../request/due.tsx";
import { RequestStatus, useTaskName, useWaitingAt } from "../request/status.tsx";
import { useValueText } from "../request/values.tsx";
import classes from "./inbox.module.css";

interface ItemProps {
  row: InboxRow;
  href: string;
  isOpen: boolean;
  checkbox?: ReactNode;
  /** It was opened from the keyboard. */
  onEnter?(): void;
}

export function InboxItem({ row, href, isOpen, checkbox, onEnter }: ItemProps) {
  const { request, at, task, part, for: holder } = row;
  const t = useTranslations("inbox");
  const textOf = useValueText();
  const waitingAt = useWaitingAt();
  const nameOf = useTaskName();
  const step = task ? nameOf(task) : waitingAt(request);
  const { approved = 0, needed = 0 } = task?.progress ?? {};
  const isToDo = task !== undefined && !request.suspended;
  return (
    <li className={classes.item}>
      {checkbox}
      <Link
        href={href}
        prefetch={false}
        className={classes.row}
        aria-current={isOpen ? "true" : undefined}
        onKeyDown={({ key }) => key === "Enter" && onEnter?.()}
      >
        <Group justify="space-between" gap="xs" wrap="nowrap">
          <Text fw={600} truncate>
            {request.title}{" "}
            <Text component="span" c="dimmed" size="xs" fw={400}>
              #{request.number}
            </Text>
          </Text>
          {!isToDo && <RequestStatus request={request} />}
          {isToDo && task.progress && (
            <Tag tone="blue">
              {t(approved < needed ? "progress" : "reached", { approved, more: needed - approved })}
            </Tag>
          )}
          {isToDo && !task.progress && task.assignee === null && <Tag tone="grey">{t("offered")}</Tag>}
        </Group>
        {(holder || (isToDo && (request.isReturned || task.kind === "signer" || task.kind === "subtask"))) && (
          <Group gap={4}>
            {holder && <Tag tone="amber">{t(task?.isDelegated ? "delegatedBy" : "for", { person: holder.name })}</Tag>}
            {isToDo && request.isReturned && <StateTag state="returned" />}
            {isToDo && (task.kind === "signer" || task.kind === "subtask") && <Tag tone="grey">{t(task.kind)}</Tag>}
          </Group>
        )}
        <div>
          {request.summary.map(({ name, label, value }) => (
            <Text key={name} fz={13} truncate suppressHydrationWarning>
              <span className={classes.quiet}>{t("label", { label })}</span>
              {textOf(value)}
            </Text>
          ))}
        </div>
        {part && <OwnPart part={part} />}
        <div className={classes.foot}>
          <Requester person={request.requester} />
          <span className={classes.step} suppressHydrationWarning>
            {step && `→ ${step}`}
          </span>
          {isToDo && task.dueAt ? <Due at={task.dueAt} isBrief /> : <Age at={at} />}
        </div>
      </Link>
    </li>
  );
}

/** The tag above it is the request's outcome, so this is quiet, and a vote that has lapsed is not named as cast. */
function OwnPart({ part: { kind, person, step, fate } }: Required<Pick<InboxRow, "part">>) {
  const t = useTranslations("inbox");
  const nameOf = useNameOf();
  const text = fate
    ? t(`fates.${fate}`)
    : t(`parts.${kind}`, { person: person ? nameOf(person) : "", known: person ? "yes" : "no" });
  return (
    <Text className={classes.part} data-lapsed={fate && ""} truncate>
      {[text, step].filter(Boolean).join(" · ")}
    </Text>
  );
}
