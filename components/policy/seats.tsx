import { Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Named } from "@/engine/base/named.ts";
import { Avatar } from "../common/person.tsx";
import classes from "./policy.module.css";

export function Seats({ children }: { children: ReactNode }) {
  return <ul className={classes.seats}>{children}</ul>;
}

interface SeatProps {
  person: Named | null;
  name: string;
  designated: boolean;
  veto?: boolean;
  /** Only where seats differ in weight. */
  weight?: number;
  /** It is there only because it is designated, beside a share. */
  isUnlisted?: boolean;
  isRemoved?: boolean;
  note?: string | null;
  below?: ReactNode;
  children: ReactNode;
}

export function Seat(props: SeatProps) {
  const { person, name, designated, veto, weight, isUnlisted, isRemoved, note, below, children } = props;
  const t = useTranslations("tally");
  const notes = [
    designated && t("designated"),
    isUnlisted && t("unlisted"),
    veto && t("veto"),
    weight && t("weight", { weight }),
    note,
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <li className={classes.seat}>
      <Avatar person={person} size={28} />
      <div style={{ flex: 1, minWidth: 0 }}>
        <Text lh={1.3} truncate title={name} td={isRemoved ? "line-through" : undefined}>
          {name}
        </Text>
        {notes && (
          <Text size="xs" c="dimmed">
            {notes}
          </Text>
        )}
      </div>
      {children}
      {below && <div className={classes.signers}>{below}</div>}
    </li>
  );
}
