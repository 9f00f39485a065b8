import { useRouter } from "next/navigation";
import { useTranslations } from "next-intl";
import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Attempt } from "@/server/notifications/call-log.ts";
import { Notice } from "../common/notice.tsx";
import { useAnswerText } from "./call-log.tsx";

/** An endpoint has 15 seconds to answer, and another call to it may be ahead. */
const overdueMs = 35_000;

/** How a test call's first attempt ended. Any node's worker may make it, so the log is asked until it tells. */
export function TestResult({ callId }: { callId: string }) {
  const t = useTranslations("webhooks.tests");
  const router = useRouter();
  const answerText = useAnswerText();
  const [attempt, setAttempt] = useState<Attempt | "overdue">();
  useEffect(() => {
    const began = Date.now();
    let isShown = true;
    async function ask() {
      const answer = await perform("readWebhookCall", callId).catch(() => undefined);
      if (!isShown || answer?.refused) return;
      const [first] = answer?.value.attempts ?? [];
      const waitedMs = Date.now() - began;
      setAttempt(first ?? (waitedMs > overdueMs ? "overdue" : undefined));
      // The lists below would otherwise still say that it waits.
      if (first) router.refresh();
      else setTimeout(() => isShown && ask(), Math.min(200 + waitedMs / 4, 5000));
    }
    ask();
    return () => {
      isShown = false;
    };
  }, [callId, router]);
  const isOver = typeof attempt === "object";
  return (
    <div role="status">
      {isOver ? (
        <Notice tone={attempt.isDelivered ? "green" : "red"}>
          {t(attempt.isDelivered ? "delivered" : "failed", { answer: answerText(attempt) })}
        </Notice>
      ) : (
        <Notice tone={attempt ? "amber" : "grey"}>{t(attempt ?? "waiting")}</Notice>
      )}
    </div>
  );
}
