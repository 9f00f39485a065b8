import { perform } from "@/app/_actions/perform.ts";
import type { Answer } from "@/app/_lib/action.ts";
import type { AccessChanges } from "@/server/processes/access.ts";
import type { DraftCheck } from "@/server/processes/drafts/check.ts";
import type { DraftView } from "@/server/processes/drafts/drafts.ts";
import type { Failure } from "../common/use-action.ts";

export interface Content {
  xml: string;
  access: AccessChanges;
}

export interface DraftState {
  past: Content[];
  content: Content;
  future: Content[];
  /** What the server holds, as `revision`. */
  saved: Content;
  revision: number;
  check?: DraftCheck;
  /** Someone else whose changes it holds. */
  colleague?: string;
  /** The separate draft that holds what was here before theirs was taken. */
  setAside?: string;
  /** Why the last save failed. */
  failure?: Failure;
}

const mostUndos = 100;
const quietMs = 600;
const retryMs = 5000;
/** Keys pressed closer together than this are undone together. */
const typingMs = 1500;

const noAnswer = { refused: { code: "no-answer", message: "", details: {} } } as const;
const answerOf = <T>(call: Promise<Answer<T>>) => call.catch(() => noAnswer);
const contentOf = ({ xml, accessChanges }: DraftView): Content => ({ xml, access: accessChanges });
const colleagueIn = ({ isOwn, savedBy }: DraftView) => (isOwn ? undefined : savedBy.name);
const isSame = (a: Content, b: Content) => a.xml === b.xml && JSON.stringify(a.access) === JSON.stringify(b.access);

/** Someone else has saved, published or discarded the draft. Saving stops until the person chooses what to do. */
export const isConflict = (failure: Failure | undefined) =>
  failure?.code === "draft-changed" || failure?.code === "not-found";

/** One draft as it is being edited: its undo history, and saves that go out one at a time. */
export class DraftStore {
  #state: DraftState;
  #saving?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;
  #lastEdit?: { group: string; at: number };
  /** A save that got no answer, and so may have been stored. */
  #inDoubt?: Content;
  /** What has been stored as a separate draft. */
  #keptApart?: { content: Content; id: string };
  #hasEdited = false;
  /** Set once the page is left, when nobody is there to settle a conflict. */
  #onRescue?: () => void;
  readonly #draft: DraftView;
  readonly #listeners = new Set<() => void>();

  constructor(draft: DraftView) {
    const content = contentOf(draft);
    this.#draft = draft;
    this.#state = {
      past: [],
      content,
      future: [],
      saved: content,
      revision: draft.revision,
      colleague: colleagueIn(draft),
    };
  }

  readonly read = () => this.#state;

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  edit(changes: Partial<Content>, group?: string): void {
    const { past, content } = this.#state;
    const next = { ...content, ...changes };
    if (isSame(next, content)) return;
    const continues = this.#lastEdit && this.#lastEdit.group === group && Date.now() - this.#lastEdit.at < typingMs;
    this.#show({ past: continues ? past : [...past, content].slice(-mostUndos), content: next, future: [] });
    this.#lastEdit = group ? { group, at: Date.now() } : undefined;
  }

  readonly undo = () => {
    const { past, content, future } = this.#state;
    const previous = past.at(-1);
    if (previous) this.#show({ past: past.slice(0, -1), content: previous, future: [content, ...future] });
  };

  readonly redo = () => {
    const { past, content, future } = this.#state;
    const [next, ...later] = future;
    if (next) this.#show({ past: [...past, content], content: next, future: later });
  };

  /** Saves now, and says whether the server then holds what is shown. */
  readonly flush = async (): Promise<boolean> => {
    clearTimeout(this.#timer);
    this.#saving ??= this.#saveAll().finally(() => {
      this.#saving = undefined;
    });
    await this.#saving;
    return this.#state.saved === this.#state.content && !this.#state.failure;
  };

  readonly check = async (): Promise<void> => {
    const answer = await answerOf(perform("checkProcessDraft", this.#draft.id));
    if (!answer.refused) this.#set({ check: answer.value });
  };

  /**
   * Shows what the other person saved, and keeps what was here as a separate draft. The history ends, because an undo would
   * save the whole earlier file over their work.
   */
  readonly takeTheirs = async (): Promise<Answer<unknown>> => {
    const answer = await perform("readProcessDraft", this.#draft.id);
    if (answer.refused) {
      this.#set({ failure: answer.refused });
      return answer;
    }
    const theirs = contentOf(answer.value);
    // Again, if more was typed while it was being stored.
    while (
      this.#hasEdited &&
      !isSame(this.#state.content, theirs) &&
      this.#keptApart?.content !== this.#state.content
    ) {
      const kept = await this.keepApart({ isSetAside: true });
      if (kept.refused) return kept;
    }
    const setAside = this.#keptApart?.id;
    [this.#inDoubt, this.#lastEdit, this.#keptApart, this.#hasEdited] = [undefined, undefined, undefined, false];
    this.#set({
      past: [],
      content: theirs,
      future: [],
      saved: theirs,
      revision: answer.value.revision,
      failure: undefined,
      colleague: colleagueIn(answer.value),
      setAside,
    });
    await this.check();
    return answer;
  };

  readonly keepApart = async ({ isSetAside = false } = {}) => {
    const { content } = this.#state;
    const { id, tenant, process, baseVersion, restoredVersion } = this.#draft;
    const answer = await perform("createProcessDraft", {
      ...content,
      tenant,
      processId: process?.id,
      baseVersion: baseVersion ?? undefined,
      version: restoredVersion ?? undefined,
      apartFrom: id,
      isSetAside,
    });
    if (!answer.refused) this.#keptApart = { content, id: answer.value.id };
    return answer;
  };

  /** Gives what to call when the page is left. Saving goes on, and what a conflict holds up becomes a separate draft. */
  attend(onRescue: () => void): () => void {
    this.#onRescue = undefined;
    void this.check();
    return () => {
      this.#onRescue = onRescue;
      void this.flush();
    };
  }

  readonly dismissSetAside = () => this.#set({ setAside: undefined });

  /** For a conflict that another call than a save has met. */
  readonly fail = (failure: Failure) => this.#set({ failure });

  #show(history: Pick<DraftState, "past" | "content" | "future">): void {
    this.#lastEdit = undefined;
    this.#hasEdited = true;
    this.#set(history);
    this.#saveIn(quietMs);
  }

  #saveIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.flush, ms);
  }

  async #saveAll(): Promise<void> {
    const before = this.#state.revision;
    if (this.#state.failure && !isConflict(this.#state.failure) && !this.#inDoubt) this.#set({ failure: undefined });
    while ((this.#inDoubt || this.#state.saved !== this.#state.content) && !isConflict(this.#state.failure)) {
      const failure = await this.#save(this.#inDoubt ?? this.#state.content);
      this.#set({ failure });
      if (failure?.code === "no-answer" || failure?.code === "unauthenticated") this.#saveIn(retryMs);
      if (failure) break;
    }
    if (this.#onRescue) await this.#rescue();
    else if (this.#state.revision !== before && !this.#state.failure) void this.check();
  }

  async #rescue(): Promise<void> {
    const { failure, content, saved } = this.#state;
    if (!isConflict(failure) || content === saved || content === this.#keptApart?.content) return;
    const { refused } = await answerOf(this.keepApart({ isSetAside: true }));
    if (!refused) this.#onRescue?.();
    else if (refused.code === "no-answer") this.#saveIn(retryMs);
  }

  async #save(content: Content): Promise<Failure | undefined> {
    const { revision } = this.#state;
    const { refused } = await answerOf(perform("saveProcessDraft", { draftId: this.#draft.id, revision, ...content }));
    if (refused?.code === "draft-changed" && this.#inDoubt) {
      const stored = await answerOf(perform("readProcessDraft", this.#draft.id));
      if (stored.refused) return stored.refused;
      if (!isSame(contentOf(stored.value), content)) return refused;
    } else if (refused) {
      this.#inDoubt = refused.code === "no-answer" ? content : undefined;
      return refused;
    }
    this.#inDoubt = undefined;
    this.#set({ saved: content, revision: revision + 1 });
  }

  #set(changes: Partial<DraftState>): void {
    this.#state = { ...this.#state, ...changes };
    for (const listener of this.#listeners) listener();
  }
}
