import { ActionIcon, Anchor } from "@mantine/core";
import { IconPaperclip, IconX } from "@tabler/icons-react";
import { useFormatter, useTranslations } from "next-intl";
import type { Attachment } from "@/engine/forms/types/files.ts";
import { addressOf } from "../files/sheets.ts";
import { useFileViewer } from "../files/use-file-viewer.tsx";
import classes from "./forms.module.css";

export function FileList({ files, onRemove }: { files: Attachment[]; onRemove?(file: Attachment): void }) {
  const t = useTranslations("forms");
  const format = useFormatter();
  const { open, viewer } = useFileViewer(files);
  const sizeOf = (bytes: number) =>
    bytes < 2 ** 20
      ? format.number(Math.ceil(bytes / 2 ** 10), { style: "unit", unit: "kilobyte" })
      : format.number(bytes / 2 ** 20, { style: "unit", unit: "megabyte", maximumFractionDigits: 1 });
  return (
    <ul className={classes.files}>
      {files.map((file) => (
        <li key={file.id}>
          <IconPaperclip size={16} />
          <Anchor
            href={addressOf(file)}
            target="_blank"
            c="var(--blue)"
            onClick={(event) => open(event, file)}
            title={`SHA-256 ${file.sha256}`}
          >
            {file.name}
          </Anchor>
          <span className={classes.size}>{sizeOf(file.size)}</span>
          {onRemove && (
            <ActionIcon
              variant="subtle"
              color="gray"
              ml="auto"
              aria-label={t("removeFile", { name: file.name })}
              onClick={() => onRemove(file)}
            >
              <IconX size={16} />
            </ActionIcon>
          )}
        </li>
      ))}
      {viewer}
    </ul>
  );
}
