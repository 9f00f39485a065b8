import { Button, Divider, Stack } from "@mantine/core";
import { useMounted } from "@mantine/hooks";
import { signIn } from "next-auth/react";
import { useTranslations } from "next-intl";
import type { ProviderRefusal } from "@/common/provider-refusals.ts";
import { Notice } from "../common/notice.tsx";

export interface Provider {
  name?: string;
  /** Why the attempt that led back here did not get in. */
  problem?: ProviderRefusal | "failed";
}

export function ProviderButton({ name, problem, returnTo }: Provider & { returnTo: string }) {
  const t = useTranslations("signIn");
  const isReady = useMounted();
  return (
    <Stack gap="sm" mb="sm">
      {problem && <Notice tone="red">{t(`providerProblems.${problem}`)}</Notice>}
      <Button disabled={!isReady} onClick={() => signIn("oidc", { callbackUrl: returnTo })}>
        {name ? t("withProvider", { name }) : t("withSingleSignOn")}
      </Button>
      <Divider label={t("or")} />
    </Stack>
  );
}
