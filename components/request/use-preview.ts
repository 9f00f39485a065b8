import { useEffect, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Answer } from "@/app/_lib/action.ts";
import type { Consequence } from "@/engine/host.ts";
import type { RequestActing, TaskActing } from "@/server/requests/commands/actions.ts";

export type Call = TaskActing | RequestActing;

/** What a call would do, or why it would be refused. It is asked again whenever the request's `sequence` moves. */
export function usePreview(call: Call | undefined, sequence: number): Answer<Consequence> | undefined {
  const asked = call && JSON.stringify(call);
  const [found, setFound] = useState<{ asked: string; answer: Answer<Consequence> }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: other people's votes change the answer
  useEffect(() => {
    if (!asked) return;
    let isCurrent = true;
    perform("previewAction", JSON.parse(asked)).then(
      (answer) => isCurrent && setFound({ asked, answer }),
      // Confirming reports a server that does not answer.
      () => isCurrent && setFound(undefined),
    );
    return () => {
      isCurrent = false;
    };
  }, [asked, sequence]);
  return found?.asked === asked ? found?.answer : undefined;
}
