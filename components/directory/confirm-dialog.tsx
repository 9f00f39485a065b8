import type { ReactNode } from "react";
import type { Answer } from "@/app/_lib/action.ts";
import { Dialog } from "../common/dialog.tsx";
import { Notice } from "../common/notice.tsx";
import { confirmDone, useAction } from "../common/use-action.ts";

interface ConfirmProps {
  title: string;
  confirm: string;
  done: string;
  harmless?: boolean;
  run(): Promise<Answer<unknown>>;
  onDone?(): void;
  onClose(): void;
  options?: ReactNode;
  /** What will follow from it. */
  children: ReactNode;
}

export function ConfirmDialog({ done, harmless, run, onDone, options, children, ...dialog }: ConfirmProps) {
  const action = useAction();
  const finish = () => {
    confirmDone(done);
    dialog.onClose();
    onDone?.();
  };
  return (
    <Dialog {...dialog} dangerous={!harmless} action={action} onConfirm={() => action.run(run, finish)}>
      <Notice tone={harmless ? "blue" : "amber"}>{children}</Notice>
      {options}
    </Dialog>
  );
}
