"use client";

import { Burger, Drawer, Text, VisuallyHidden } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import {
  IconActivity,
  IconBeach,
  IconBuilding,
  IconCalendar,
  IconChartBar,
  IconHistory,
  IconInbox,
  IconKey,
  IconListCheck,
  IconListDetails,
  IconSitemap,
  IconSquarePlus,
  IconUser,
  IconUsersGroup,
  IconWebhook,
} from "@tabler/icons-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Viewer } from "@/server/platform/access.ts";
import { Count, Tag } from "../common/tag.tsx";
import { Bell } from "../notifications/bell.tsx";
import { AccountMenu } from "./account-menu.tsx";
import { Logo } from "./logo.tsx";
import classes from "./shell.module.css";
import { useLiveUpdates } from "./use-live-updates.ts";

interface ShellProps {
  viewer: Viewer;
  todo: number;
  needingOwner: number;
  unread: number;
  /** A new admin's first steps. */
  hasChecklist: boolean;
  demo: boolean;
  readAt: string;
  children: ReactNode;
}

const icons = {
  start: IconListCheck,
  inbox: IconInbox,
  new: IconSquarePlus,
  "stand-ins": IconBeach,
  calendar: IconCalendar,
  requests: IconListDetails,
  operations: IconActivity,
  reports: IconChartBar,
  "audit-log": IconHistory,
  processes: IconSitemap,
  people: IconUser,
  departments: IconBuilding,
  groups: IconUsersGroup,
  "service-accounts": IconKey,
  webhooks: IconWebhook,
};

export function Shell({ viewer, todo, needingOwner, unread, hasChecklist, demo, readAt, children }: ShellProps) {
  const t = useTranslations();
  const path = usePathname();
  const [isOpen, drawer] = useDisclosure();
  useLiveUpdates(readAt);
  const isAdmin = viewer.roles.includes("admin");
  const manages = isAdmin || Boolean(viewer.manages?.length);

  const link = (page: keyof typeof icons, badge?: ReactNode) => {
    const Icon = icons[page];
    const isCurrent = path.split("/")[1]?.replace("design", "processes") === page;
    return (
      <Link
        href={`/${page}`}
        prefetch={false}
        className={classes.link}
        aria-current={isCurrent ? "page" : undefined}
        onClick={drawer.close}
      >
        <Icon stroke={1.7} />
        <span style={{ flex: 1 }}>{t(`titles.${page}`)}</span>
        {badge}
      </Link>
    );
  };
  const heading = (text: string) => (
    <Text size="xs" c="dimmed" px={10} mt={10}>
      {text}
    </Text>
  );
  const navigation = (
    <nav className={classes.navigation} aria-label={t("shell.menu")}>
      <div className={classes.links}>
        {hasChecklist && link("start")}
        {link("inbox", <Count value={todo} tone="blue" />)}
        {link("new")}
        {link("stand-ins")}
        {(manages || viewer.roles.includes("auditor")) && (
          <>
            {heading(t("shell.manage"))}
            {link(
              "requests",
              needingOwner > 0 && (
                <span title={t("states.needs-owner")}>
                  <VisuallyHidden>{t("states.needs-owner")}</VisuallyHidden>
                  <Count value={needingOwner} tone="amber" />
                </span>
              ),
            )}
            {link("operations")}
            {link("reports")}
          </>
        )}
        {(isAdmin || viewer.roles.includes("auditor")) && link("audit-log")}
        {manages && link("processes")}
        {isAdmin && (
          <>
            {heading(t("shell.company"))}
            {link("people")}
            {link("departments")}
            {link("groups")}
            {link("calendar")}
            {link("service-accounts")}
            {link("webhooks")}
          </>
        )}
      </div>
      <div className={classes.foot}>
        {demo && <Tag tone="amber">{t("shell.sampleData")}</Tag>}
        <AccountMenu viewer={viewer} demo={demo} onNavigate={drawer.close} />
      </div>
    </nav>
  );

  return (
    <div className={classes.shell}>
      <a href="#content" className={classes.skip}>
        {t("shell.skip")}
      </a>
      <header className={classes.side}>
        <div className={classes.brand}>
          <Logo />
          <Bell unread={unread} />
          <Burger
            className={classes.burger}
            size="sm"
            opened={isOpen}
            onClick={drawer.open}
            aria-label={t("shell.menu")}
          />
        </div>
        {navigation}
      </header>
      <Drawer
        opened={isOpen}
        onClose={drawer.close}
        position="right"
        size={280}
        title={t("shell.menu")}
        closeButtonProps={{ "aria-label": t("common.close") }}
        classNames={{ body: classes.drawer }}
      >
        {navigation}
      </Drawer>
      <main id="content" className={classes.main}>
        {children}
      </main>
    </div>
  );
}
