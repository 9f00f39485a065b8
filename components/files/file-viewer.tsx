import { ActionIcon, Text } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { IconChevronLeft, IconChevronRight, IconDownload, IconX } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, type SyntheticEvent, useEffect, useRef, useState } from "react";
import { createPortal } from "react-dom";
import type { Attachment } from "@/engine/forms/types/files.ts";
import { FilePages } from "./file-pages.tsx";
import classes from "./files.module.css";
import { addressOf } from "./sheets.ts";

interface ViewerProps {
  file: Attachment;
  /** Those to step through, among which it is. */
  files: Attachment[];
  /** It gets the focus back. */
  opener: HTMLElement;
  onStep(file: Attachment): void;
  onClose(): void;
}

/** React hands a portal's events to the form that lists the file, which would take them for its own. */
const keepInside = (event: SyntheticEvent) => event.stopPropagation();

/** Beside the page where there is room, so that both can be used. Over it on a phone, and when opened from a dialog. */
export default function FileViewer({ file, files, opener, onStep, onClose }: ViewerProps) {
  const t = useTranslations("viewer");
  const close = useTranslations("common")("close");
  const dialog = useRef<HTMLDialogElement>(null);
  const [isFromDialog] = useState(() => opener.closest("[role=dialog]") !== null);
  const isBeside = useMediaQuery("(min-width: 62.5625rem)", false, { getInitialValueInEffect: false }) && !isFromDialog;

  useEffect(() => {
    const element = dialog.current;
    if (isBeside) element?.show();
    else element?.showModal();
    element?.focus();
    return () => element?.close();
  }, [isBeside]);

  // Receipts often share a name, and the next one may be in another line's list, which knows nothing of this viewer.
  const address = addressOf(file);
  useEffect(() => {
    const links = document.querySelectorAll(`li > a[href="${CSS.escape(address)}"]`);
    for (const link of links) link.setAttribute("aria-current", "true");
    return () => {
      for (const link of links) link.removeAttribute("aria-current");
    };
  }, [address]);

  const leave = () => {
    dialog.current?.close();
    onClose();
    opener.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    keepInside(event);
    if (event.key !== "Escape") return;
    event.preventDefault();
    leave();
  };
  const place = files.findIndex(({ id }) => id === file.id);
  const stepButton = (step: 1 | -1) => (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={34}
      aria-label={t(step > 0 ? "next" : "previous")}
      onClick={() => onStep(files.at((place + step) % files.length) ?? file)}
    >
      {step > 0 ? <IconChevronRight size={18} /> : <IconChevronLeft size={18} />}
    </ActionIcon>
  );
  return createPortal(
    <dialog
      ref={dialog}
      className={classes.viewer}
      data-file-beside={isBeside || undefined}
      aria-label={file.name}
      tabIndex={-1}
      onCancel={leave}
      onKeyDown={onKeyDown}
      onChange={keepInside}
      // Mantine closes its dialog on any Escape, unless the focused element has this.
      onFocus={({ target }) => target.setAttribute("data-mantine-stop-propagation", "true")}
    >
      <div className={classes.head}>
        <Text fw={600} truncate mr="auto" title={file.name}>
          {file.name}
        </Text>
        {files.length > 1 && (
          <>
            {stepButton(-1)}
            <Text c="dimmed" fz={13} flex="none">
              {place + 1}/{files.length}
            </Text>
            {stepButton(1)}
          </>
        )}
        <ActionIcon
          component="a"
          href={addressOf(file)}
          download={file.name}
          variant="subtle"
          color="gray"
          size={34}
          aria-label={t("download")}
        >
          <IconDownload size={18} />
        </ActionIcon>
        <ActionIcon variant="subtle" color="gray" size={34} aria-label={close} onClick={leave}>
          <IconX size={18} />
        </ActionIcon>
      </div>
      <FilePages key={file.id} file={file} />
    </dialog>,
    document.body,
  );
}
