import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Messages } from "@/messages/index.ts";
import classes from "./common.module.css";

export type Tone = "blue" | "green" | "red" | "amber" | "grey";

export function Tag({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <span className={classes.tag} data-tone={tone}>
      {children}
    </span>
  );
}

/** The server stops counting at a hundred. */
export const counted = (value: number) => (value > 99 ? "99+" : String(value));

export function Count({ value, tone }: { value: number; tone: Tone }) {
  return (
    value > 0 && (
      <span className={`${classes.tag} ${classes.count}`} data-tone={tone}>
        {counted(value)}
      </span>
    )
  );
}

/** That of a request, a round, a seat or a task. */
export type State = keyof Messages["states"];

export const toneOf: Record<State, Tone> = {
  running: "blue",
  open: "blue",
  waiting: "grey",
  approved: "green",
  accepted: "green",
  completed: "green",
  rejected: "red",
  cancelled: "grey",
  withdrawn: "grey",
  returned: "amber",
  removed: "grey",
  outdated: "grey",
  "taken-back": "grey",
  "not-needed": "grey",
  "needs-owner": "amber",
  suspended: "amber",
  "on-hold": "grey",
  "held-up": "red",
};

export function StateTag({ state }: { state: State }) {
  return <Tag tone={toneOf[state]}>{useTranslations("states")(state)}</Tag>;
}

/** Chinese has one word for a request that passed and another for a person who agreed. */
export function StatusTag({ status }: { status: keyof Messages["statuses"] }) {
  return <Tag tone={toneOf[status]}>{useTranslations("statuses")(status)}</Tag>;
}
