"use client";

import { Anchor, Button, PasswordInput, Stack, Text, TextInput, UnstyledButton } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { signIn } from "next-auth/react";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
import { directoryLimits } from "@/common/directory-limits.ts";
import type { SamplePerson } from "@/server/boot/demo/sample-people.ts";
import { Notice } from "../common/notice.tsx";
import { Avatar } from "../common/person.tsx";
import { Count } from "../common/tag.tsx";
import { Doorway } from "./doorway.tsx";
import { type Provider, ProviderButton } from "./provider-button.tsx";
import classes from "./sign-in.module.css";

interface SignInProps {
  returnTo: string;
  samplePeople: SamplePerson[];
  needsSetup: boolean;
  /** Present if single sign-on is set up. */
  provider?: Provider;
}

export function SignInView({ returnTo, samplePeople, needsSetup, provider }: SignInProps) {
  const t = useTranslations("signIn");
  const forgotten = useTranslations("forgotten");
  const [state, setState] = useState<"idle" | "busy" | "wrong" | "locked" | "failed">("idle");
  const isReady = useMounted();

  async function enter(method: "password" | "sample", credentials: Record<string, unknown>) {
    setState("busy");
    // next-auth reads `error` from the callback address, by default this page's, where a failed single sign-on left one.
    const options = { ...credentials, redirect: false, callbackUrl: "/" };
    const result = await signIn(method, options).catch(() => undefined);
    if (result?.ok && !result.error) window.location.assign(returnTo);
    else if (result?.error === "locked") setState("locked");
    else setState(result?.error === "CredentialsSignin" ? "wrong" : "failed");
  }
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    void enter("password", Object.fromEntries(new FormData(event.currentTarget)));
  };

  if (needsSetup)
    return (
      <Doorway title={t("needsSetup")}>
        <Notice tone="blue">{t("needsSetupText")}</Notice>
      </Doorway>
    );
  const form = (
    // `post`, so that a password never lands in an address.
    <form method="post" onSubmit={submit}>
      <Stack gap="sm">
        <TextInput
          name="id"
          label={t("id")}
          autoComplete="username"
          autoCapitalize="none"
          required
          withAsterisk={false}
        />
        <PasswordInput
          name="password"
          label={t("password")}
          autoComplete="current-password"
          required
          withAsterisk={false}
        />
        {state !== "idle" && state !== "busy" && (
          <Notice tone="red">{t(state, { minutes: directoryLimits.lockoutMinutes })}</Notice>
        )}
        <Button type="submit" mt={4} variant={provider && "default"} loading={state === "busy"} disabled={!isReady}>
          {t("submit")}
        </Button>
        <Anchor href="/forgotten" size="sm" w="fit-content" mx="auto">
          {forgotten("link")}
        </Anchor>
      </Stack>
    </form>
  );
  if (!samplePeople.length)
    return (
      <Doorway title={t("title")}>
        {provider && <ProviderButton {...provider} returnTo={returnTo} />}
        {form}
      </Doorway>
    );
  return (
    <Doorway title={t("demoTitle")} text={t("demoText")} width={900}>
      <div className={classes.people}>
        {samplePeople.map(({ id, name, job, openTasks }) => (
          <UnstyledButton
            key={id}
            className={classes.person}
            disabled={!isReady}
            onClick={() => enter("sample", { id })}
          >
            <Avatar person={{ id, name, known: true }} size={36} />
            <span style={{ flex: 1, minWidth: 0 }}>
              <Text component="span" display="block" fw={500} truncate>
                {name}
              </Text>
              <Text component="span" display="block" size="xs" c="dimmed" truncate>
                {job}
              </Text>
            </span>
            <Count value={openTasks} tone="blue" />
          </UnstyledButton>
        ))}
      </div>
      <details className={classes.password}>
        <summary>{t("withPassword")}</summary>
        {form}
      </details>
    </Doorway>
  );
}
