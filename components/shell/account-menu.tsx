import { Menu, Text, UnstyledButton, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import { IconContrast, IconLanguage, IconLogout, IconSelector, IconUserCircle } from "@tabler/icons-react";
import Link from "next/link";
import { signOut } from "next-auth/react";
import { useTranslations } from "next-intl";
import { nameIn } from "@/engine/base/language.ts";
import type { Viewer } from "@/server/platform/access.ts";
import { Avatar } from "../common/person.tsx";
import { whenLeaving } from "../common/unsaved.tsx";
import classes from "./shell.module.css";
import { useOtherLanguage } from "./use-other-language.ts";

export function AccountMenu({ viewer, demo, onNavigate }: { viewer: Viewer; demo: boolean; onNavigate(): void }) {
  const t = useTranslations();
  const language = useOtherLanguage();
  const { setColorScheme } = useMantineColorScheme();
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  const name = nameIn(viewer, viewer.language);
  const role = (["admin", "auditor"] as const).find((each) => viewer.roles.includes(each)) ?? "member";
  const leave = async () => {
    await signOut({ redirect: false });
    window.location.assign("/sign-in");
  };
  return (
    <Menu position="top-start" width="target">
      <Menu.Target>
        <UnstyledButton className={classes.account}>
          <Avatar person={{ ...viewer, name, known: true }} size={32} />
          <span style={{ flex: 1, minWidth: 0 }}>
            <Text component="span" display="block" fw={500} truncate>
              {name}
            </Text>
            <Text component="span" display="block" size="xs" c="dimmed" truncate>
              {[t(`roles.${role}`), viewer.tenant].filter(Boolean).join(" · ")}
            </Text>
          </span>
          <IconSelector size={16} color="var(--quiet)" />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          component={Link}
          href="/account"
          prefetch={false}
          leftSection={<IconUserCircle size={16} />}
          onClick={onNavigate}
        >
          {t("titles.account")}
        </Menu.Item>
        <Menu.Item leftSection={<IconLanguage size={16} />} onClick={language.choose} lang={language.locale}>
          {language.name}
        </Menu.Item>
        <Menu.Item leftSection={<IconContrast size={16} />} onClick={() => setColorScheme(other)}>
          {t(`shell.${other}`)}
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => whenLeaving(leave)}>
          {t(demo ? "shell.switchPerson" : "shell.signOut")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
