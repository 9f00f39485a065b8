import { Input, Loader, Stack } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { type ChangeEvent, useId } from "react";
import { attachmentsIn } from "@/engine/forms/files.ts";
import type { Attachment } from "@/engine/forms/types/files.ts";
import { FailureNotice } from "../../common/failure.tsx";
import { Notice } from "../../common/notice.tsx";
import { FileList } from "../file-list.tsx";
import classes from "../forms.module.css";
import { megabytes, useUploads } from "../use-uploads.ts";
import type { FieldInput, InputProps } from "./input.ts";

function Files({ field, entry: files, onChange, error }: InputProps<Attachment[]>) {
  const t = useTranslations("forms");
  const id = useId();
  const { upload, uploading, mistakes, failure, count } = useUploads(field, files, onChange);
  const choose = ({ target }: ChangeEvent<HTMLInputElement>) => {
    upload([...(target.files ?? [])]);
    // So that the same file can be chosen again.
    target.value = "";
  };
  const limit = [field.accept?.join(", "), t("fileLimit", { megabytes })].filter(Boolean).join(" · ");
  return (
    <Input.Wrapper id={id} label={field.label} withAsterisk={field.required} description={field.hint} error={error}>
      <Stack gap={6} mb={4}>
        {files.length > 0 && (
          <FileList files={files} onRemove={(file) => onChange(files.filter((each) => each !== file))} />
        )}
        {files.length < count && (
          <div className={classes.drop} data-error={Boolean(error) || undefined}>
            {uploading ? <Loader size={16} /> : <IconUpload size={16} />}
            <span aria-live="polite">
              {uploading ? t("uploading", { name: uploading }) : t(count > 1 ? "addFiles" : "addFile")}
            </span>
            {!uploading && <span className={classes.size}>{limit}</span>}
            <input
              id={id}
              type="file"
              multiple={count > 1}
              accept={field.accept?.join()}
              aria-invalid={Boolean(error)}
              aria-describedby={error && `${id}-error`}
              onChange={choose}
              // The browser then holds back whichever form this is in, which would go without the file.
              ref={(input) => input?.setCustomValidity(uploading ? t("stillUploading") : "")}
            />
          </div>
        )}
        {/* A dialog finds its edits by reading its inputs. */}
        <input type="hidden" value={[...files.map((file) => file.id), uploading].join()} />
        {mistakes.length > 0 && <Notice tone="red">{mistakes.join(" ")}</Notice>}
        <FailureNotice failure={failure} />
      </Stack>
    </Input.Wrapper>
  );
}

export const filesInput: FieldInput<Attachment[]> = {
  Input: Files,
  entryOf: (value, field) => attachmentsIn(field, value),
  width: "row",
};
