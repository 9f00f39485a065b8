import { ActionIcon, Button, Group, Loader, PasswordInput, Stack, Text } from "@mantine/core";
import { useElementSize } from "@mantine/hooks";
import { IconRotateClockwise, IconZoomIn, IconZoomOut } from "@tabler/icons-react";
import { useFormatter, useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { flushSync } from "react-dom";
import type { Attachment } from "@/engine/forms/types/files.ts";
import classes from "./files.module.css";
import { SheetView } from "./sheet-view.tsx";
import { addressOf, openSheets, type Sheets, type Unshown } from "./sheets.ts";

/** A few kilobytes can claim millions of pages, and each has an element. */
const mostPages = 1000;
const zooms = [0.5, 0.75, 1, 1.5, 2, 3, 4];

/** A file's pages, or why there are none. */
export function FilePages({ file }: { file: Attachment }) {
  const t = useTranslations("viewer");
  const [attempt, setAttempt] = useState<{ password?: string }>({});
  const [opened, setOpened] = useState<Sheets | Unshown>();
  const { id } = file;
  useEffect(() => {
    const opening = new AbortController();
    void openSheets({ id }, attempt.password, opening.signal).then(
      (found) => opening.signal.aborted || setOpened(found),
    );
    return () => opening.abort();
  }, [id, attempt]);

  if (typeof opened === "object") return <Pages sheets={opened} name={file.name} />;
  const isLocked = opened === "locked" || opened === "wrong-password";
  return (
    <Stack className={classes.unshown} gap="sm">
      <Text role="status">{opened ? t(`unshown.${opened}`) : t("opening")}</Text>
      {!opened && <Loader size="sm" />}
      {isLocked && <Password onEnter={(password) => setAttempt({ password })} />}
      {opened === "unreachable" && <Button onClick={() => setAttempt({ ...attempt })}>{t("again")}</Button>}
      {opened && (
        <Button component="a" href={addressOf(file)} download={file.name} variant="default">
          {t("download")}
        </Button>
      )}
    </Stack>
  );
}

/** No form, because React would hand its submission to the form that lists the file. */
function Password({ onEnter }: { onEnter(password: string): void }) {
  const t = useTranslations("viewer");
  const [password, setPassword] = useState("");
  return (
    <Group gap="xs" wrap="nowrap">
      <PasswordInput
        w={200}
        aria-label={t("password")}
        autoComplete="off"
        autoFocus
        value={password}
        onChange={(event) => setPassword(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && onEnter(password)}
      />
      <Button onClick={() => onEnter(password)}>{t("open")}</Button>
    </Group>
  );
}

function Pages({ sheets, name }: { sheets: Sheets; name: string }) {
  const t = useTranslations("viewer");
  const format = useFormatter();
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  const size = useElementSize();
  const [zoom, setZoom] = useState(1);
  const [quarterTurns, setQuarterTurns] = useState(0);
  const [page, setPage] = useState(1);
  const numbers = Array.from({ length: Math.min(sheets.count, mostPages) }, (_, index) => index + 1);

  /** What is in the middle stays there. */
  const inPlace = (change: () => void) => {
    if (!frame) return;
    const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const y = frame.scrollTop && (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    flushSync(change);
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  };
  const notePage = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement) => {
    // The line that counts moves down as the end comes nearer, so that the last page is reached.
    const line = scrollTop + (clientHeight * scrollTop) / Math.max(1, scrollHeight - clientHeight);
    const pages = [...(frame?.querySelectorAll<HTMLElement>("[data-page]") ?? [])];
    setPage(Math.max(1, pages.findLastIndex(({ offsetTop }) => offsetTop <= line) + 1));
  };
  const zoomButton = (step: 1 | -1) => {
    const next = zooms[zooms.indexOf(zoom) + step] ?? zoom;
    return (
      <ActionIcon
        variant="default"
        size={34}
        aria-label={t(step > 0 ? "zoomIn" : "zoomOut")}
        onClick={() => inPlace(() => setZoom(next))}
      >
        {step > 0 ? <IconZoomIn size={18} /> : <IconZoomOut size={18} />}
      </ActionIcon>
    );
  };
  return (
    <>
      <section
        ref={setFrame}
        className={classes.pages}
        aria-label={t("pagesOf", { name })}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it is scrolled with the keyboard
        tabIndex={0}
        onScroll={({ currentTarget }) => notePage(currentTarget)}
      >
        <div ref={size.ref} />
        {frame &&
          size.width > 0 &&
          numbers.map((number) => (
            <SheetView key={number} {...{ sheets, number, frame, zoom, quarterTurns }} room={Math.floor(size.width)} />
          ))}
        {sheets.count > mostPages && <Text ta="center">{t("tooLong", { count: mostPages })}</Text>}
      </section>
      <div className={classes.tools}>
        <Text c="dimmed" fz={13} mr="auto">
          {!sheets.isPicture && t("page", { page, count: sheets.count })}
        </Text>
        {zoomButton(-1)}
        <Button variant="default" h={34} w={64} px={0} title={t("fit")} onClick={() => inPlace(() => setZoom(1))}>
          {format.number(zoom, { style: "percent" })}
        </Button>
        {zoomButton(1)}
        <ActionIcon
          variant="default"
          size={34}
          aria-label={t("turn")}
          onClick={() => inPlace(() => setQuarterTurns((quarterTurns + 1) % 4))}
        >
          <IconRotateClockwise size={18} />
        </ActionIcon>
      </div>
    </>
  );
}
