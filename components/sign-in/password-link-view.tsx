"use client";

import { Anchor, Button } from "@mantine/core";
import { useTranslations } from "next-intl";
import { redeemPasswordLink } from "@/app/_actions/links.ts";
import { PasswordForm } from "../account/password-form.tsx";
import { Doorway } from "./doorway.tsx";

/** With no `person`, the link is spent. */
export function PasswordLinkView({ token, person }: { token: string; person?: { id: string; name: string } }) {
  const t = useTranslations();
  if (!person) {
    return (
      <Doorway title={t("passwordLink.spent")} text={t("passwordLink.spentText")}>
        <Button component="a" href="/sign-in" variant="default" fullWidth>
          {t("signIn.title")}
        </Button>
        <Anchor href="/forgotten" display="block" ta="center" mt="md">
          {t("forgotten.link")}
        </Anchor>
      </Doorway>
    );
  }
  return (
    <Doorway title={t("titles.password")} text={t("passwordLink.welcome", person)}>
      <PasswordForm
        personId={person.id}
        submit={t("passwordLink.submit")}
        save={({ password }) => redeemPasswordLink({ token, password })}
        onSignedIn={() => window.location.replace("/inbox")}
      />
    </Doorway>
  );
}
