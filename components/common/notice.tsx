import { IconAlertCircle, IconCircleCheck, IconInfoCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import classes from "./common.module.css";
import type { Tone } from "./tag.tsx";

const icons = {
  red: IconAlertCircle,
  amber: IconAlertCircle,
  green: IconCircleCheck,
  blue: IconInfoCircle,
  grey: IconInfoCircle,
};

export function Notice({ tone, action, children }: { tone: Tone; action?: ReactNode; children: ReactNode }) {
  const Icon = icons[tone];
  return (
    <div className={classes.notice} data-tone={tone} role={tone === "red" ? "alert" : undefined}>
      <div className={classes.noticeText}>
        <Icon size={18} />
        <div>{children}</div>
      </div>
      {action}
    </div>
  );
}
