import { IconBell } from "@tabler/icons-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import classes from "./notifications.module.css";

export function Bell({ unread }: { unread: number }) {
  const label = useTranslations("notifications")("bell", { count: unread });
  return (
    <Link
      href="/notifications"
      prefetch={false}
      className={classes.bell}
      title={label}
      aria-label={label}
      aria-current={usePathname() === "/notifications" ? "page" : undefined}
    >
      <IconBell size={20} stroke={1.7} />
      {unread > 0 && <span className={classes.badge}>{unread > 99 ? "99+" : unread}</span>}
    </Link>
  );
}
