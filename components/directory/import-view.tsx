"use client";

import { Button, Checkbox, FileButton, Group, NativeSelect, SimpleGrid, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconDownload, IconFileSpreadsheet } from "@tabler/icons-react";
import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useEffect, useMemo, useRef, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import { directoryLimits } from "@/common/directory-limits.ts";
import { type Encoding, encodings } from "@/common/encodings.ts";
import type { ImportProblem } from "@/server/directory/import/problems.ts";
import type { ImportSummary } from "@/server/directory/import/summary.ts";
import { FailureNotice, useInputError } from "../common/failure.tsx";
import { bytesOf } from "../common/file-bytes.ts";
import { Notice } from "../common/notice.tsx";
import { Card, Page } from "../common/page.tsx";
import { useUnsaved } from "../common/unsaved.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";
import { TenantInput } from "../forms/tenant-input.tsx";
import classes from "./directory.module.css";
import { type ColumnChoices, ColumnMatching, type StatusChoices, StatusMatching } from "./import-matching.tsx";
import { ImportPreview } from "./import-preview.tsx";

const limits = { megabytes: directoryLimits.importBytes / 2 ** 20, people: directoryLimits.importPeople };
const columns = ["id", "name", "email", "department", "head", "manager", "groups", "role", "active"] as const;

/** What the admin has said of the file in its preview. */
interface Choices {
  sheet?: string;
  columns: ColumnChoices;
  statuses: StatusChoices;
  returning: string[];
}

const noChoices: Choices = { columns: {}, statuses: new Map(), returning: [] };

function optionsFor({ sheet, columns, statuses, returning }: Choices) {
  const pairs = (all: [string, string][]) => all.map((pair) => pair.join(":")).join();
  return {
    sheet,
    columns: pairs(Object.entries(columns)),
    statuses: pairs([...statuses]),
    reactivate: returning.join(),
  };
}

export function ImportView({ ownTenant, returnTo }: { ownTenant: string; returnTo: string }) {
  const t = useTranslations();
  const router = useRouter();
  const { run, isBusy, failure, setFailure } = useAction();
  const errorOf = useInputError(failure);
  const forgetChoice = useRef<() => void>(null);
  const [file, setFile] = useState<{ name: string; bytes: Uint8Array<ArrayBuffer> }>();
  const [encoding, setEncoding] = useState<Encoding>("utf-8");
  const [typedTenant, setTenant] = useState(ownTenant);
  const [tenant] = useDebouncedValue(typedTenant, 400);
  const [choices, setChoices] = useState(noChoices);
  const input = useMemo(
    () => file && { bytes: file.bytes, encoding, tenant, ...optionsFor(choices) },
    [file, encoding, tenant, choices],
  );
  // A choice keeps the last preview in place, so that the page does not jump.
  const [preview, setPreview] = useState<{ input: typeof input; summary: ImportSummary }>();
  const summary = preview?.input?.bytes === file?.bytes ? preview?.summary : undefined;
  useUnsaved(Object.values(optionsFor(choices)).some(Boolean));
  const change = (changes: Partial<Choices>) => setChoices({ ...choices, ...changes });

  useEffect(() => {
    setFailure(undefined);
    if (!input) return;
    if (input.bytes.length > directoryLimits.importBytes)
      return setFailure({ code: "too-large", message: "", details: {} });
    let isCurrent = true;
    perform("previewImport", input).then(
      (answer) =>
        isCurrent && (answer.refused ? setFailure(answer.refused) : setPreview({ input, summary: answer.value })),
      () => isCurrent && setFailure({ code: "no-answer", message: "", details: {} }),
    );
    return () => {
      isCurrent = false;
    };
  }, [input, setFailure]);

  const choose = async (chosen: File | null) => {
    if (!chosen) return;
    // A copy, so that what is imported is what was previewed even if the file is saved again meanwhile.
    setFile({ name: chosen.name, bytes: await bytesOf(chosen.slice(0, directoryLimits.importBytes + 1)) });
    // What a status means outlasts a correction of the file. Its columns may have moved.
    setChoices(({ statuses }) => ({ ...noChoices, statuses }));
    // Otherwise the browser reports nothing when the corrected file is chosen again.
    forgetChoice.current?.();
  };
  const finish = ({ changes }: ImportSummary) => {
    confirmDone(t("import.done", { count: changes.length }));
    router.push(returnTo);
  };
  // The directory can change between the preview and the import.
  const lateProblems = (failure?.details as { problems?: ImportProblem[] } | undefined)?.problems;
  const has = (code: ImportProblem["code"]) => summary?.problems.some((problem) => problem.code === code);
  const isSheetOpen = has("several-sheets");
  const isText = has("wrong-encoding") || has("open-quote") || (summary?.sheet === null && summary.columns.length > 0);
  const template = `\uFEFF${columns.map((column) => t(`import.columns.${column}`))}\r\n${t("import.templateRows")}`;

  return (
    <Page
      title={t("titles.import")}
      back={{ href: "/people", label: t("titles.people") }}
      subtitle={t("import.subtitle")}
    >
      <Card>
        <Stack gap="sm">
          <Group gap="xs">
            <FileButton accept=".xlsx,.xlsm,.xls,.csv,.tsv,.txt" resetRef={forgetChoice} onChange={choose}>
              {(button) => (
                <Button {...button} variant={file && "default"} leftSection={<IconFileSpreadsheet size={16} />}>
                  {t(file ? "import.chooseAgain" : "import.choose")}
                </Button>
              )}
            </FileButton>
            <Button
              component="a"
              variant="default"
              leftSection={<IconDownload size={16} />}
              download={t("import.templateName")}
              href={`data:text/csv;charset=utf-8,${encodeURIComponent(template)}`}
            >
              {t("import.template")}
            </Button>
            <Text c={file ? undefined : "dimmed"} style={{ overflowWrap: "anywhere" }}>
              {file?.name ?? t("import.limits", limits)}
            </Text>
          </Group>
          <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm" className={classes.options}>
            {summary && summary.sheets.length > 1 && (
              <NativeSelect
                label={t("import.sheet")}
                value={choices.sheet ?? (isSheetOpen ? "" : (summary.sheet ?? ""))}
                error={isSheetOpen && t("import.whichSheet")}
                data={[...(isSheetOpen ? [{ value: "", label: t("common.choose") }] : []), ...summary.sheets]}
                onChange={(event) => setChoices({ ...noChoices, sheet: event.target.value })}
              />
            )}
            {isText && (
              <NativeSelect
                label={t("import.encoding")}
                description={t("import.encodingHelp")}
                value={encoding}
                data={encodings.map((value) => ({ value, label: t(`import.encodings.${value}`) }))}
                onChange={(event) => setEncoding(event.target.value as Encoding)}
              />
            )}
            {!ownTenant && <TenantInput value={typedTenant} error={errorOf("tenant")} onChange={setTenant} />}
          </SimpleGrid>
          <details className={classes.help} open={!file}>
            <summary>{t("import.help")}</summary>
            <Text my={8}>{t("import.helpText")}</Text>
            <dl className={classes.fields}>
              {columns.flatMap((column) => [
                <dt key={`${column} title`}>{t(`import.columns.${column}`)}</dt>,
                <dd key={column}>{t(`import.columnHelp.${column}`)}</dd>,
              ])}
            </dl>
          </details>
        </Stack>
      </Card>
      {failure?.code === "too-large" ? (
        <Notice tone="red">{t("import.tooLarge", limits)}</Notice>
      ) : (
        !lateProblems && <FailureNotice failure={failure} inputs={["tenant"]} />
      )}
      {file && !summary && !failure && (
        <Text c="dimmed" role="status">
          {t("import.reading")}
        </Text>
      )}
      {summary && !isSheetOpen && summary.columns.length > 0 && (
        <ColumnMatching summary={summary} choices={choices.columns} onChange={(columns) => change({ columns })} />
      )}
      {summary && !isSheetOpen && summary.statuses.length > 0 && (
        <StatusMatching
          statuses={summary.statuses}
          choices={choices.statuses}
          onChange={(statuses) => change({ statuses })}
        />
      )}
      {summary && summary.returning.length > 0 && (
        <Card>
          <Checkbox.Group
            label={t("import.returning")}
            description={t("import.returningHelp")}
            value={choices.returning}
            onChange={(returning) => change({ returning })}
          >
            <Group my="xs">
              {summary.returning.map(({ id, name }) => (
                <Checkbox key={id} value={id} label={`${name} (${id})`} />
              ))}
            </Group>
          </Checkbox.Group>
        </Card>
      )}
      {input && summary && !isSheetOpen && (
        <ImportPreview summary={{ ...summary, problems: lateProblems ?? summary.problems }}>
          <Button
            loading={isBusy}
            disabled={tenant !== typedTenant || preview?.input !== input}
            onClick={() => run(() => perform("importPeople", input), finish)}
          >
            {t("import.submit", { count: summary.changes.length })}
          </Button>
        </ImportPreview>
      )}
    </Page>
  );
}
