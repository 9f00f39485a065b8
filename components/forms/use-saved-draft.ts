import { useWindowEvent } from "@mantine/hooks";
import { useSearchParams } from "next/navigation";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";
import { v4 as newId } from "uuid";
import { perform } from "@/app/_actions/perform.ts";
import { draftIdUnder, keyOfDraft } from "@/common/draft-id.ts";
import type { Json } from "@/engine/base/json.ts";
import type { FormName, SavedDraft } from "@/server/requests/filing/drafts.ts";
import type { Filed } from "@/server/requests/filing/submissions.ts";
import { type Failure, noAnswer } from "../common/use-action.ts";

const pauseMs = 800;
const retryMs = 5000;

export interface Content {
  variables: Record<string, Json>;
  comment: string;
}

interface Saving {
  form: FormName;
  /** What the page was read with. */
  opened: { saved?: SavedDraft; filed?: Filed };
  content: Content;
  /** Files are on their way into the content, or it is being sent. */
  isBusy: boolean;
  /** Puts another tab's draft into the form, and answers with what the form then holds. */
  show(saved: SavedDraft): Content;
}

/** Saves a form as a draft whenever the typing pauses, and follows what other tabs save or send while nothing is unsaved. */
export function useSavedDraft({ form, opened, content, isBusy, show }: Saving) {
  const named = useSearchParams().get("draft");
  const text = JSON.stringify(content);
  const [held] = useState(() => {
    const { saved } = opened;
    const id = saved?.id ?? (named && /^[\w-]{1,100}$/.test(named) ? named : newId());
    const key = "taskId" in form ? form.taskId : (saved?.key ?? keyOfDraft(id));
    return { id, key, seen: saved ? [saved.stamp] : [], kept: text, writing: Promise.resolve(true), isClosed: false };
  });
  const [state, setState] = useState({ kept: text, isStored: Boolean(opened.saved), isSplit: false });
  const [failure, setFailure] = useState<Failure>();
  const [filed, setFiled] = useState(opened.filed);
  const latest = useRef({ text, isBusy, show, isOnScreen: true });
  useLayoutEffect(() => {
    latest.current = { text, isBusy, show, isOnScreen: true };
    return () => {
      latest.current.isOnScreen = false;
    };
  });

  const keep = (kept: string) => {
    held.kept = kept;
    setState((earlier) => ({ ...earlier, kept, isStored: true }));
  };
  /** So that reloading the page resumes the draft, or finds the request that it became. */
  function nameInAddress(): void {
    const address = new URL(location.href);
    if (!latest.current.isOnScreen || address.searchParams.get("draft") === held.id) return;
    address.searchParams.set("draft", held.id);
    history.replaceState(null, "", address);
  }

  async function write(isAsked: boolean): Promise<boolean> {
    const { text } = latest.current;
    if (held.isClosed || (text === held.kept && (held.seen.length || !isAsked))) return true;
    const stamp = newId();
    // A save whose answer is lost may have been stored, so the next one may replace that too.
    held.seen = [...held.seen.slice(0, 1), ...held.seen.slice(1).slice(-50), stamp];
    nameInAddress();
    const { id, key, seen } = held;
    const answer = await perform("saveDraft", { form, key, draft: { id, seen }, stamp, ...JSON.parse(text) }).catch(
      () => ({ refused: noAnswer }),
    );
    setFailure(answer.refused);
    if (answer.refused) {
      // Even an unchanged form is not stored until a save has worked.
      held.kept = "";
      return false;
    }
    setFiled(answer.value.filed);
    if (answer.value.isOvertaken) {
      Object.assign(held, { id: draftIdUnder(key, newId()), seen: [] });
      setState((earlier) => ({ ...earlier, isSplit: true }));
      return write(true);
    }
    held.seen = [stamp];
    keep(text);
    return true;
  }

  /** Answers whether the form as it stands is stored. One that nobody has touched is stored only if that `isAsked`. */
  function save({ isAsked = false } = {}): Promise<boolean> {
    held.writing = held.writing.then(() => write(isAsked));
    return held.writing;
  }

  /** With an id, it goes on with that draft instead. */
  async function catchUp(draftId = held.id): Promise<void> {
    const isSettled = () => !held.isClosed && !latest.current.isBusy && latest.current.text === held.kept;
    if (!isSettled()) return void save();
    const before = held.seen;
    const answer = await perform("readDraft", { form, draftId, key: held.key }).catch(() => undefined);
    if (!answer || answer.refused || !isSettled() || held.seen !== before) return;
    const { saved, filed } = answer.value;
    setFiled(filed);
    if (!saved || (saved.id === held.id && held.seen.includes(saved.stamp))) return;
    Object.assign(held, { id: saved.id, key: saved.key, seen: [saved.stamp] });
    keep(JSON.stringify(latest.current.show(saved)));
    nameInAddress();
  }

  const isUnsaved = text !== state.kept;
  const saveNow = useEffectEvent(() => void save());
  // biome-ignore lint/correctness/useExhaustiveDependencies: each change of the text begins the pause anew
  useEffect(() => {
    if (!isUnsaved && !failure) return;
    const timer = setInterval(saveNow, failure ? retryMs : pauseMs);
    return () => clearInterval(timer);
  }, [text, isUnsaved, failure]);
  // Back shows a page as it was first read.
  const arrive = useEffectEvent(() => named && catchUp());
  useEffect(() => {
    void arrive();
    return () => saveNow();
  }, []);
  useWindowEvent("focus", () => named && catchUp());
  // A phone may close a hidden tab without a word.
  useWindowEvent("visibilitychange", () => (document.hidden ? save() : named && catchUp()));

  return {
    isUnsaved,
    isStored: state.isStored,
    /** Another tab had changed the draft, so this tab's is now a draft of its own. */
    isSplit: state.isSplit,
    failure,
    filed,
    setFiled,
    save,
    catchUp,
    /** What a submission carries. */
    sending() {
      nameInAddress();
      return { key: held.key, draft: { id: held.id, seen: held.seen } };
    },
    /** What was sent under the old key stays, and this becomes a request of its own. */
    takeNewKey() {
      Object.assign(held, { key: newId(), kept: "" });
    },
    /** It was sent or discarded, and must not be saved again. */
    async close(): Promise<string> {
      held.isClosed = true;
      await held.writing;
      return held.id;
    },
  };
}
