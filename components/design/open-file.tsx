import { Button, FileButton } from "@mantine/core";
import { IconFileCode } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useRef } from "react";
import { limits } from "@/engine/base/limits.ts";
import { FailureNotice } from "../common/failure.tsx";
import { useNewDraft } from "./use-new-draft.ts";

/** Opens a BPMN file as the draft of a new process. Unlike an upload, it may have errors. */
export function OpenFile({ tenant }: { tenant?: string }) {
  const t = useTranslations("design");
  const { begin, isBusy, failure, setFailure } = useNewDraft();
  const reset = useRef<() => void>(null);
  const open = (file: File | null) => {
    reset.current?.();
    if (file && file.size > limits.modelBytes)
      setFailure({ code: "too-large", message: "", details: { megabytes: limits.modelBytes / 2 ** 20 } });
    else if (file) void begin({ tenant }, "diagram", file);
  };
  return (
    <>
      <FileButton onChange={open} accept=".bpmn,.xml" resetRef={reset}>
        {(button) => (
          <Button
            {...button}
            variant="default"
            w="fit-content"
            loading={isBusy}
            leftSection={<IconFileCode size={16} />}
          >
            {t("openFile")}
          </Button>
        )}
      </FileButton>
      <FailureNotice failure={failure} />
    </>
  );
}
