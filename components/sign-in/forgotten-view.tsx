"use client";

import { Anchor, Button, Code, Stack, Text, TextInput } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
import { askForReset } from "@/app/_actions/links.ts";
import { directoryLimits } from "@/common/directory-limits.ts";
import type { ResetAnswer } from "@/server/sign-in/forgotten.ts";
import { FailureNotice } from "../common/failure.tsx";
import { Notice } from "../common/notice.tsx";
import { useAction } from "../common/use-action.ts";
import { Doorway } from "./doorway.tsx";

/** Strangers read it, so it names no admin, and says the same of any name. */
export function ForgottenView({ hasMail }: { hasMail: boolean }) {
  const t = useTranslations("forgotten");
  const { run, isBusy, failure } = useAction();
  const [asked, setAsked] = useState<{ id: string; answer: ResetAnswer }>();
  const isReady = useMounted();
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const id = String(new FormData(event.currentTarget).get("id")).trim();
    void run(
      () => askForReset(id),
      (answer) => setAsked({ id, answer }),
    );
  };
  const back = (
    <Anchor href="/sign-in" display="block" ta="center" mt="md">
      {t("back")}
    </Anchor>
  );

  if (!hasMail)
    return (
      <Doorway title={t("title")}>
        <Notice tone="blue">{t("noMail")}</Notice>
        <Text c="dimmed" mt="sm">
          {t.rich("soleAdmin", { code: (command) => <Code>{command}</Code> })}
        </Text>
        {back}
      </Doorway>
    );
  if (asked?.answer === "asked")
    return (
      <Doorway title={t("asked")}>
        <div role="status">
          <Notice tone="green">{t("askedText", { id: asked.id, hours: directoryLimits.resetLinkHours })}</Notice>
        </div>
        {back}
      </Doorway>
    );
  return (
    <Doorway title={t("title")} text={t("text")}>
      <form method="post" onSubmit={submit}>
        <Stack gap="sm">
          <TextInput
            name="id"
            label={t("id")}
            autoComplete="username"
            autoCapitalize="none"
            required
            withAsterisk={false}
            pattern=".*\S.*"
            maxLength={320}
          />
          {asked && <Notice tone="red">{t("tooOften")}</Notice>}
          <FailureNotice failure={failure} />
          <Button type="submit" mt={4} loading={isBusy} disabled={!isReady}>
            {t("submit")}
          </Button>
        </Stack>
      </form>
      {back}
    </Doorway>
  );
}
