import { useTranslations } from "next-intl";
import { createContext, use, useEffect, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Answer } from "@/app/_lib/action.ts";
import { limits } from "@/engine/base/limits.ts";
import type { Field } from "@/engine/forms/field.ts";
import { type Attachment, hasEnding } from "@/engine/forms/types/files.ts";
import type { Failure } from "../common/use-action.ts";

export const megabytes = limits.fileBytes / 2 ** 20;

/** Hears of each upload in the form, as a promise of whether all its files arrived. */
export const UploadWatch = createContext<((arrival: Promise<boolean>) => void) | undefined>(undefined);

/** For a form that must not be saved or left without the files that are on their way. */
export function useUploadWatch() {
  const [underWay] = useState(() => new Set<Promise<boolean>>());
  const [isUploading, setUploading] = useState(false);
  return {
    isUploading,
    watch(arrival: Promise<boolean>): void {
      underWay.add(arrival);
      setUploading(true);
      void arrival.then(() => {
        underWay.delete(arrival);
        setUploading(underWay.size > 0);
      });
    },
    /** Answers whether they all arrived, with those that are chosen meanwhile. */
    async finished(): Promise<boolean> {
      let haveArrived = true;
      for (const arrival of underWay) haveArrived = (await arrival) && haveArrived;
      return haveArrived;
    },
  };
}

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
  const watch = use(UploadWatch);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const count = Number(field.max ?? limits.filesInField);

  function mistakeIn({ name, size }: File): string | undefined {
    if (field.accept && !hasEnding(name, field.accept))
      return t("fileType", { name, endings: field.accept.join(", ") });
    if (size > limits.fileBytes) return t("fileTooLarge", { name, megabytes });
    if (!size) return t("fileEmpty", { name });
    return (latest.current?.files.length ?? 0) >= count ? t("fileCount", { name, count }) : undefined;
  }

  async function send(file: File): Promise<boolean> {
    const { name } = file;
    const fail = (mistake: string) => {
      setMistakes((earlier) => [...earlier, mistake]);
      return false;
    };
    const mistake = mistakeIn(file);
    if (mistake) return fail(mistake);
    setUploading(name);
    try {
      const call = { method: "POST", headers: { "content-type": "application/octet-stream" }, body: file };
      const answer: Answer<Attachment> = await (await fetch(`/files?${new URLSearchParams({ name })}`, call)).json();
      if (answer.refused) setFailure(answer.refused);
      else flushSync(() => latest.current?.onChange([...latest.current.files, answer.value]));
      return !answer.refused;
    } catch {
      return fail(t("uploadFailed", { name }));
    } finally {
      setUploading(undefined);
    }
  }

  function upload(chosen: File[]): void {
    setMistakes([]);
    setFailure(undefined);
    for (const file of chosen) {
      const arrival = queue.current.then(() => send(file));
      queue.current = arrival;
      watch?.(arrival);
    }
  }
  return { upload, uploading, mistakes, failure, count };
}
