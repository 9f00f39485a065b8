import { Button, Group, Modal, Stack } from "@mantine/core";
import { useTranslations } from "next-intl";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { FailureNotice, type InputName } from "./failure.tsx";
import { askToDiscard, useUnsaved } from "./unsaved.tsx";
import type { useAction } from "./use-action.ts";
import { useEdited } from "./use-edited.ts";
import { useRescue } from "./use-rescue.tsx";

interface DialogProps {
  title: string;
  confirm: string;
  dangerous?: boolean;
  /** Absent where there is only something to read, and so nothing to cancel. */
  action?: Pick<ReturnType<typeof useAction>, "isBusy" | "failure">;
  /** The inputs that show their own errors. */
  inputs?: InputName[];
  /** Stands apart from the buttons, in their row. */
  aside?: ReactNode;
  onConfirm(): void;
  onClose(): void;
  children: ReactNode;
}

/**
 * A form in a modal, open for as long as it is mounted. Ctrl+Enter confirms it from a text area too. Once its inputs are
 * edited, every way out but Cancel asks first.
 */
export function Dialog({
  title,
  confirm,
  dangerous,
  action,
  inputs,
  aside,
  onConfirm,
  onClose,
  children,
}: DialogProps) {
  const t = useTranslations("common");
  // Mantine returns the focus only from a modal that stays mounted.
  const [opener] = useState(() => document.activeElement);
  useEffect(() => () => (opener instanceof HTMLElement ? opener.focus() : undefined), [opener]);
  const { frame, isEdited, texts } = useEdited();
  // Confirmed or cancelled, so its going is no surprise.
  const isAnswered = useRef(false);
  useRescue(() => (isEdited() && !isAnswered.current ? texts() : []));
  // What follows a confirmation may load another page.
  useUnsaved(!action?.isBusy && isEdited);
  const { isBusy, failure } = action ?? {};
  useEffect(() => {
    if (failure && !isBusy) isAnswered.current = false;
  }, [failure, isBusy]);
  const cancel = () => {
    isAnswered.current = true;
    onClose();
  };
  const onKeyDown = (event: KeyboardEvent<HTMLFormElement>) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
  };
  return (
    <Modal
      opened
      onClose={() => (isEdited() ? askToDiscard(onClose) : onClose())}
      title={title}
      size={500}
      radius={10}
      padding="lg"
      xOffset={12}
      closeOnClickOutside={false}
      closeButtonProps={{ "aria-label": t("close") }}
      styles={{ title: { fontWeight: 600, fontSize: "1rem", lineHeight: 1.4 } }}
    >
      <form
        {...frame}
        onKeyDown={onKeyDown}
        onChange={() => {
          isAnswered.current = false;
        }}
        onSubmit={(event) => {
          event.preventDefault();
          isAnswered.current = true;
          onConfirm();
        }}
      >
        <Stack gap="sm">
          {children}
          <FailureNotice failure={action?.failure} inputs={inputs} />
          <Group justify="flex-end" gap="xs" mt={4}>
            {aside && <div style={{ marginRight: "auto" }}>{aside}</div>}
            {action && (
              <Button variant="default" onClick={cancel}>
                {t("cancel")}
              </Button>
            )}
            <Button type="submit" color={dangerous ? "red" : undefined} loading={action?.isBusy}>
              {confirm}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
