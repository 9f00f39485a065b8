import type { Proof } from "../connectors/transaction.ts";
import type { CallOutcome, Kept } from "../runtime/records.ts";
import type { NamedValue } from "../runtime/state.ts";

/** What a job's calls came to, by their names. Its row stores those that wrote, for the next attempt. */
export class Journal {
  readonly outcomes: Map<string, CallOutcome>;
  seen: NamedValue[] | undefined;
  readonly #kept: Kept[];
  readonly #store: (kept: Kept[]) => Promise<void>;

  constructor(kept: Kept[], store: (kept: Kept[]) => Promise<void>) {
    this.outcomes = new Map(kept.flatMap(({ outcomes }) => Object.entries(outcomes)));
    this.seen = kept.find(({ seen }) => seen)?.seen;
    this.#kept = structuredClone(kept);
    this.#store = store;
  }

  get isCommitted(): boolean {
    return this.#kept.some(({ seen, proof }) => seen && !proof);
  }

  /** Stores them ahead of the commit, so that after a crash the next attempt can ask whether it happened. */
  async around(kept: Kept, commit: (announce: (proof: Proof) => Promise<void>) => Promise<void>): Promise<void> {
    const copy = structuredClone(kept);
    await commit((proof) => {
      this.#kept.push(Object.assign(copy, { proof }));
      return this.save();
    });
    copy.proof = undefined;
  }

  /** Notes a call that must not be repeated and has no commit to ask about, such as a mail. */
  keep(name: string, outcome: CallOutcome): void {
    this.#kept.push({ outcomes: { [name]: outcome } });
  }

  /** The caller adds to this list, so that a mail that fails for some recipients is tried again for those alone. */
  mailedBy(call: string): string[] {
    const earlier = this.#kept.find(({ mailed }) => mailed?.call === call)?.mailed;
    if (earlier) return earlier.to;
    const to: string[] = [];
    this.#kept.push({ outcomes: {}, mailed: { call, to } });
    return to;
  }

  async save(): Promise<void> {
    if (this.#kept.length) await this.#store(this.#kept);
  }
}
