"use client";

import { Button, NativeSelect, PasswordInput, Stack, TextInput } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { signIn } from "next-auth/react";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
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
  const { run, isBusy, failure, setFailure } = useAction();
  const [differs, setDiffers] = useState(false);
  const errorOf = useInputError(failure);
  const isReady = useMounted();

  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const admin = {
      id: String(form.get("id")),
      name: String(form.get("name")),
      email: String(form.get("email")).trim() || null,
      password: String(form.get("password")),
      timeZone: form.get("timeZone")?.toString(),
    };
    setFailure(undefined);
    setDiffers(admin.password !== form.get("again"));
    if (admin.password !== form.get("again")) return;
    const enter = async () => {
      await signIn("password", { id: admin.id, password: admin.password, redirect: false });
      window.location.assign("/start");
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
          <TextInput
            name="email"
            label={t("people.email")}
            description={t("setup.emailHelp")}
            inputMode="email"
            autoComplete="email"
            error={errorOf("email")}
          />
          <PasswordInput
            name="password"
            label={t("signIn.password")}
            description={t("people.passwordHelp")}
            autoComplete="new-password"
            required
            error={errorOf("password")}
          />
          <PasswordInput
            name="again"
            label={t("setup.again")}
            autoComplete="new-password"
            required
            error={differs && t("account.differs")}
          />
          {timeZone && isReady && <TimeZoneInput ofServer={timeZone} />}
          <FailureNotice failure={failure} inputs={["name", "id", "email", "password"]} />
          <Button type="submit" mt={4} loading={isBusy} disabled={!isReady}>
            {t("setup.submit")}
          </Button>
        </Stack>
      </form>
    </Doorway>
  );
}
