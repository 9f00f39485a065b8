import { Text } from "@mantine/core";
import { IconSettings } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Named } from "@/engine/base/named.ts";
import { Avatar, useNameOf } from "../../common/person.tsx";
import type { Tone } from "../../common/tag.tsx";
import { Time } from "../../common/time.tsx";
import classes from "../request.module.css";

interface EntryProps {
  mark: ReactNode;
  title: string | undefined;
  detail?: string;
  at?: Date;
  comment?: string;
  children?: ReactNode;
}

export function Entry({ mark, title, detail, at, comment, children }: EntryProps) {
  return (
    <li className={classes.entry}>
      {mark}
      <div className={classes.entryBody}>
        <div className={classes.entryLine}>
          {title !== undefined && (
            <Text component="span" fw={500} suppressHydrationWarning>
              {title}
            </Text>
          )}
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

export function Mark({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={classes.mark} data-tone={tone}>
      {children}
    </span>
  );
}

/** The mark and title of an entry that a person, or else the system, made. */
export function useAuthor(person: Named | null): Pick<EntryProps, "mark" | "title"> {
  const t = useTranslations("timeline");
  const nameOf = useNameOf();
  if (person) return { title: nameOf(person), mark: <Avatar person={person} size={28} /> };
  return {
    title: t("system"),
    mark: (
      <Mark tone="grey">
        <IconSettings size={16} />
      </Mark>
    ),
  };
}
