"use client";

import { Box, Button, Stack, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { TemplatePicker } from "../builder/template-picker.tsx";
import { FailureNotice } from "../common/failure.tsx";
import { Card, Page } from "../common/page.tsx";
import { TenantInput } from "../forms/tenant-input.tsx";
import { OpenFile } from "./open-file.tsx";
import { useNewDraft } from "./use-new-draft.ts";

/** With no `fixedTenant`, the admin may name one. */
export function NewProcess({ fixedTenant, admin }: { fixedTenant?: string; admin: { id: string; name: string } }) {
  const t = useTranslations();
  const [tenant, setTenant] = useState(fixedTenant ?? "");
  const { begin, isBusy, failure } = useNewDraft();
  return (
    <Page title={t("design.newProcess")} back={{ href: "/processes", label: t("titles.processes") }}>
      <TemplatePicker tenant={tenant} admin={{ ...admin, kind: "person", known: true }} />
      <Card title={t("design.inBpmn")}>
        <Stack gap="sm">
          <Text c="dimmed">{t("design.inBpmnText")}</Text>
          <Button
            variant="default"
            w="fit-content"
            loading={isBusy}
            onClick={() => begin({ tenant, name: t("design.untitled") }, "diagram")}
          >
            {t("design.emptyDiagram")}
          </Button>
          <FailureNotice failure={failure} />
          <OpenFile tenant={tenant} />
        </Stack>
      </Card>
      {fixedTenant === undefined && (
        <Box maw={360}>
          <TenantInput value={tenant} onChange={setTenant} />
        </Box>
      )}
    </Page>
  );
}
