import { useDebouncedValue } from "@mantine/hooks";
import { useEffect, useRef, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Answer } from "@/app/_lib/action.ts";
import { hasMentionSign, mentionAt } from "@/common/mention-text.ts";
import type { Mentioned, MentionsRead } from "@/server/requests/mentions.ts";
import type { RequestDetail } from "@/server/requests/views/detail.ts";
import type { useAction } from "../../common/use-action.ts";

export type Commenting = ReturnType<typeof useComment>;

export interface Said {
  comment: string;
  mentions: string[];
}

const nothing: MentionsRead = { mentioned: [], unknown: [], suggested: [] };

export type Commented = Pick<RequestDetail, "id"> & { may: Pick<RequestDetail["may"], "copy"> };

/** A comment on a request, with those whom it mentions. There is no request yet while a new one is filled in. */
export function useComment(request: Commented | undefined, initial = "") {
  const [requestId, mayMention] = [request?.id, request?.may.copy ?? false];
  const [{ text, caret }, write] = useState({ text: initial, caret: 0 });
  const [picked, setPicked] = useState<string[]>([]);
  /** The list stays closed while the mention at `start` still begins with these letters. */
  const [settled, settle] = useState<{ start: number; typed: string }>();
  const [answer, setAnswer] = useState<{ asked: string; read: MentionsRead }>();
  const [heldBack, holdBack] = useState<string>();
  const hasSign = mayMention && hasMentionSign(text);
  const atCaret = hasSign ? mentionAt(text, caret) : undefined;
  const isSettled = settled && settled.start === atCaret?.start && atCaret.typed.startsWith(settled.typed);
  const open = isSettled ? undefined : atCaret;

  const asked = hasSign ? JSON.stringify({ requestId, comment: text, typing: open?.typed, picked }) : undefined;
  const [paused] = useDebouncedValue(asked, 120);
  const look = async (asked: string) => {
    const found = await perform("readMentions", JSON.parse(asked));
    if (!found.refused) setAnswer({ asked, read: found.value });
    return found;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: `look` uses nothing that changes
  useEffect(() => {
    // Confirming reports a server that does not answer.
    if (paused) look(paused).catch(() => {});
  }, [paused]);

  const read = (hasSign && answer?.read) || nothing;
  const suggested = open ? read.suggested : [];
  const isListed = suggested.length > 0;
  /** Those whose access the writer has been shown. */
  const announced = useRef<Mentioned[]>([]);
  useEffect(() => {
    if (!isListed) announced.current = read.mentioned;
  }, [isListed, read]);

  return {
    text,
    write,
    mayMention,
    hasSign,
    read,
    suggested,
    /** The list is for what is typed now, and not for what was a moment ago. */
    isCurrent: answer?.asked === asked,
    close: () => settle(open),

    /** Gives the place for the caret. */
    pick({ id, name }: Mentioned): number {
      const start = open?.start ?? caret;
      const before = `${text.slice(0, start)}@${name} `;
      write({ text: before + text.slice(caret).replace(/^ /, ""), caret: before.length });
      setPicked([...new Set(picked).add(id)]);
      settle({ start, typed: name });
      return before.length;
    },

    /** The last try sent nothing. */
    isHeldBack: heldBack === text,

    /** If someone would gain access whom the writer has not been shown, they are shown now, and nothing is sent. */
    send<T>(
      action: Pick<ReturnType<typeof useAction>, "run">,
      call: (said: Said) => Promise<Answer<T>>,
      onDone: (value: T) => void,
    ) {
      const seen = announced.current.map(({ id }) => id);
      settle(open);
      const attempt = async (): Promise<Answer<{ value: T } | undefined>> => {
        const found: Answer<MentionsRead> = asked ? await look(asked) : { value: nothing };
        if (found.refused) return found;
        const { mentioned } = found.value;
        if (mentioned.some(({ id, gainsAccess }) => gainsAccess && !seen.includes(id))) return { value: undefined };
        const answer = await call({ comment: text, mentions: mentioned.map(({ id }) => id) });
        return answer.refused ? answer : { value: answer };
      };
      return action.run(attempt, (sent) => (sent ? onDone(sent.value) : holdBack(text)));
    },
  };
}
