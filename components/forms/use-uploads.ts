import { useTranslations } from "next-intl";
import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Answer } from "@/app/_lib/action.ts";
import { limits } from "@/engine/base/limits.ts";
import type { Field } from "@/engine/forms/field.ts";
import { type Attachment, hasEnding } from "@/engine/forms/types/files.ts";
import type { Failure } from "../common/use-action.ts";

export const megabytes = limits.fileBytes / 2 ** 20;

/** Uploads files one after another, and adds each to the field as it arrives. */
export function useUploads(field: Field, files: Attachment[], onChange: (files: Attachment[]) => void) {
  const t = useTranslations("forms");
  const [uploading, setUploading] = useState<string>();
  const [mistakes, setMistakes] = useState<string[]>([]);
  const [failure, setFailure] = useState<Failure>();
  // Typing goes on during an upload, so what was true when it began must not be written back.
  const latest = useRef<{ files: Attachment[]; onChange: typeof onChange }>(undefined);
  useLayoutEffect(() => {
    latest.current = { files, onChange };
  });
  useEffect(() => () => (latest.current = undefined), []);
  const count = Number(field.max ?? limits.filesInField);

  function mistakeIn({ name, size }: File): string | undefined {
    if (field.accept && !hasEnding(name, field.accept))
      return t("fileType", { name, endings: field.accept.join(", ") });
    if (size > limits.fileBytes) return t("fileTooLarge", { name, megabytes });
    if (!size) return t("fileEmpty", { name });
    return (latest.current?.files.length ?? 0) >= count ? t("fileCount", { name, count }) : undefined;
  }

  async function send(file: File): Promise<string | undefined> {
    const { name } = file;
    setUploading(name);
    try {
      const call = { method: "POST", headers: { "content-type": "application/octet-stream" }, body: file };
      const answer: Answer<Attachment> = await (await fetch(`/files?${new URLSearchParams({ name })}`, call)).json();
      if (answer.refused) setFailure(answer.refused);
      else flushSync(() => latest.current?.onChange([...latest.current.files, answer.value]));
      return undefined;
    } catch {
      return t("uploadFailed", { name });
    }
  }

  async function upload(chosen: File[]): Promise<void> {
    setMistakes([]);
    setFailure(undefined);
    for (const file of chosen) {
      const mistake = mistakeIn(file) ?? (await send(file));
      if (mistake) setMistakes((earlier) => [...earlier, mistake]);
    }
    setUploading(undefined);
  }
  return { upload, uploading, mistakes, failure, count };
}
