"use client";

import { Button, NativeSelect, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { signIn } from "next-auth/react";
import { useTranslations } from "next-intl";
import type { FormEvent } from "react";
import { setUp } from "@/app/_actions/links.ts";
import { FailureNotice, useInputError } from "../common/failure.tsx";
import { useAction } from "../common/use-action.ts";
import { Doorway } from "./doorway.tsx";

/** A server in a container is in UTC wherever it stands, so the browser's zone is then the better guess. */
function TimeZoneInput({ ofServer }: { ofServer: string }) {
  const t = useTranslations("setup");
  const guess = ofServer === "UTC" ? new Intl.DateTimeFormat().resolvedOptions().timeZone : ofServer;
  const zones = [...new Set(["UTC", guess, ...Intl.supportedValuesOf("timeZone")])].sort();
  return (
    <NativeSelect
      name="timeZone"
      label={t("timeZone")}
      description={t("timeZoneHelp")}
      data={zones}
      defaultValue={guess}
    />
  );
}

/** `timeZone` is null if there is none to choose. */
export function SetupView({ token, timeZone }: { token: string; timeZone: string | null }) {
  const t = useTranslations();
  const { run, isBusy, failure } = useAction();
  const errorOf = useInputError(failure);
  const isReady = useMounted();

  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const admin = {
      id: String(form.get("id")),
      name: String(form.get("name")),
      password: String(form.get("password")),
      timeZone: form.get("timeZone")?.toString(),
    };
    const enter = async () => {
      await signIn("password", { id: admin.id, password: admin.password, redirect: false });
      window.location.assign("/processes");
    };
    void run(() => setUp(token, admin), enter);
  };
  return (
    <Doorway title={t("setup.title")} text={t("setup.text")}>
      <form method="post" onSubmit={submit}>
        <Stack gap="sm">
          <TextInput name="name" label={t("people.name")} autoComplete="name" required error={errorOf("name")} />
          <TextInput
            name="id"
            label={t("signIn.id")}
            autoComplete="username"
            autoCapitalize="none"
            required
            error={errorOf("id")}
          />
          <PasswordInput
            name="password"
            label={t("signIn.password")}
            description={t("people.passwordHelp")}
            autoComplete="new-password"
            required
            error={errorOf("password")}
          />
          {timeZone && isReady && <TimeZoneInput ofServer={timeZone} />}
          <FailureNotice failure={failure} inputs={["name", "id", "password"]} />
          <Button type="submit" mt={4} loading={isBusy} disabled={!isReady}>
            {t("setup.submit")}
          </Button>
        </Stack>
      </form>
    </Doorway>
  );
}
