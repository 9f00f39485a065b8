"use client";

import { Box, Button, Text } from "@mantine/core";
import { signIn } from "next-auth/react";
import { useLocale, useTranslations } from "next-intl";
import { perform } from "@/app/_actions/perform.ts";
import { nameIn } from "@/engine/base/language.ts";
import type { PersonDetail } from "@/server/directory/person-views.ts";
import classes from "../common/common.module.css";
import { Card, Page } from "../common/page.tsx";
import { confirmDone } from "../common/use-action.ts";
import { PasswordForm } from "./password-form.tsx";

export function AccountView({ person, hasProvider }: { person: PersonDetail; hasProvider: boolean }) {
  const locale = useLocale();
  const t = useTranslations();
  const facts = [
    [t("signIn.id"), person.id],
    [t("people.email"), person.email],
    [t("people.department"), person.department?.name],
    [t("account.departmentHead"), person.departmentHead?.name],
    [t("account.managerChain"), person.managerChain.map(({ name }) => name).join(" → ")],
    [t("titles.groups"), person.groups.map(({ name }) => name).join(t("common.comma"))],
  ];
  return (
    <Page title={t("titles.account")} subtitle={t("account.subtitle")} narrow>
      <Card title={nameIn(person, locale)}>
        <ul className={classes.lines}>
          {facts.map(([label, value]) => (
            <li key={label}>
              <Text c="dimmed" flex="none">
                {label}
              </Text>
              <Text ta="right" style={{ overflowWrap: "anywhere" }}>
                {value || "—"}
              </Text>
            </li>
          ))}
        </ul>
      </Card>
      <Card title={t("signIn.password")}>
        <Text c="dimmed">{t(person.hasPassword ? "account.changeNote" : "account.noPassword")}</Text>
        {person.hasPassword && (
          <Box maw={360} mt="sm">
            <PasswordForm
              personId={person.id}
              asksCurrent
              submit={t("account.change")}
              save={(input) => perform("changePassword", input)}
              onSignedIn={() => confirmDone(t("account.changed"))}
            />
          </Box>
        )}
      </Card>
      {hasProvider && person.roles.includes("admin") && (
        <Card title={t("account.singleSignOn")}>
          <Text c="dimmed">{t(person.usesSingleSignOn ? "account.linked" : "account.linkNote")}</Text>
          {!person.usesSingleSignOn && (
            <Button variant="default" mt="sm" onClick={() => signIn("oidc", { callbackUrl: "/account" })}>
              {t("account.link")}
            </Button>
          )}
        </Card>
      )}
    </Page>
  );
}
