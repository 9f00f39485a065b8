import { notifications } from "@mantine/notifications";
import { useRef, useState } from "react";
import type { Answer, Refused } from "@/app/_lib/action.ts";

/** A refusal, or a call that got no answer, which may or may not have been carried out. */
export type Failure = Refused | { code: "no-answer"; message: string; details: Record<string, never> };

export const noAnswer: Failure = { code: "no-answer", message: "", details: {} };

/** Calls server actions one at a time, so that a double click is one call, and keeps the last failure. */
export function useAction() {
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Failure>();
  const isRunning = useRef(false);

  async function run<T>(action: () => Promise<Answer<T>>, onDone?: (value: T) => unknown): Promise<void> {
    if (isRunning.current) return;
    isRunning.current = true;
    setBusy(true);
    try {
      const answer = await action();
      setFailure(answer.refused);
      if (!answer.refused) await onDone?.(answer.value);
    } catch {
      setFailure(noAnswer);
    } finally {
      isRunning.current = false;
      setBusy(false);
    }
  }
  return { run, isBusy, failure, setFailure };
}

export function confirmDone(message: string): void {
  notifications.show({ message, color: "green", withBorder: true, withCloseButton: false, role: "status" });
}
