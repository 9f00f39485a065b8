import { Button, PasswordInput, Stack } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { signIn } from "next-auth/react";
import { useTranslations } from "next-intl";
import { type FormEvent, useState } from "react";
import type { Answer } from "@/app/_lib/action.ts";
import type { PasswordChange } from "@/server/sign-in/new-password.ts";
import { FailureNotice, useInputError } from "../common/failure.tsx";
import { useAction } from "../common/use-action.ts";

interface PasswordFormProps {
  personId: string;
  asksCurrent?: boolean;
  submit: string;
  save(input: PasswordChange): Promise<Answer<void>>;
  onSignedIn(): void;
}

/** Saves a new password and signs in with it, because saving ends every earlier sign-in. */
export function PasswordForm({ personId, asksCurrent, submit, save, onSignedIn }: PasswordFormProps) {
  const t = useTranslations();
  const { run, isBusy, failure, setFailure } = useAction();
  const errorOf = useInputError(failure);
  const [differs, setDiffers] = useState(false);
  const isReady = useMounted();

  const onSubmit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    const form = event.currentTarget;
    const typed = (name: string) => String(new FormData(form).get(name) ?? "");
    const password = typed("password");
    setFailure(undefined);
    setDiffers(password !== typed("again"));
    if (password !== typed("again")) return;
    void run(
      () => save({ currentPassword: typed("currentPassword"), password }),
      async () => {
        await signIn("password", { id: personId, password, redirect: false });
        form.reset();
        onSignedIn();
      },
    );
  };
  const secret = { required: true, withAsterisk: false, autoComplete: "new-password" };
  return (
    <form method="post" onSubmit={onSubmit}>
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={personId} />
      <Stack gap="sm">
        {asksCurrent && (
          <PasswordInput
            {...secret}
            name="currentPassword"
            label={t("account.currentPassword")}
            autoComplete="current-password"
            error={errorOf("currentPassword")}
          />
        )}
        <PasswordInput
          {...secret}
          name="password"
          label={t("people.newPassword")}
          description={t("people.passwordHelp")}
          error={errorOf("password")}
        />
        <PasswordInput {...secret} name="again" label={t("account.again")} error={differs && t("account.differs")} />
        <FailureNotice failure={failure} inputs={["currentPassword", "password"]} />
        <Button type="submit" mt={4} loading={isBusy} disabled={!isReady}>
          {submit}
        </Button>
      </Stack>
    </form>
  );
}
