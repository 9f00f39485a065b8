import type { Failure } from "../connectors/failure.ts";
import type { Proof } from "../connectors/transaction.ts";
import type { NamedValue } from "../runtime/state.ts";
import type { Report } from "./component-runs.ts";
import type { StoredScript } from "./script-component.ts";

/** All that came of a component's run or of a commit. It is JSON, and nothing in the request has changed yet. */
export interface Outcome {
  report?: Report;
  script?: StoredScript;
  variables?: NamedValue[];
  failure?: Failure;
  /** Set if a time limit around it ran out: how far below the request's own process that limit is. */
  limit?: number;
}

/** Outcomes that must not be made again. */
export interface Kept {
  outcomes: Record<string, Outcome>;
  /** Until the commit that they belong to is known to have happened. */
  proof?: Proof;
  /** Set if they are all of the job's transaction: the variables that it began with. */
  seen?: NamedValue[];
}

/** What a job's calls came to, by their names. Its row stores those that wrote, for the next attempt. */
export class Journal {
  readonly outcomes: Map<string, Outcome>;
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

  /** For what is done and has no commit. */
  keep(name: string, outcome: Outcome): void {
    this.#kept.push({ outcomes: { [name]: outcome } });
  }

  async save(): Promise<void> {
    if (this.#kept.length) await this.#store(this.#kept);
  }
}
