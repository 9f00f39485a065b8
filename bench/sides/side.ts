import type { Sql } from "postgres";
import { Refused } from "../support/http.ts";
import type { Driver, Motion } from "../workload.ts";

/** An engine that runs as a server of its own, with the motion published and its people able to sign in. */
export interface Side extends Driver {
  name: string;
  pid: number;
  /** Waits for the work that it has put off. */
  catchUp(): Promise<void>;
  /** Has it load what only its pages need. The peers are run with none. */
  showPage?(): Promise<void>;
  /** By its own history: the requests that ended approved, with the votes that the motion needs and the follow-up. */
  countApproved(): Promise<number>;
  /** By its own history. */
  countVotes(): Promise<number>;
  isConflict(refusal: Refused): boolean;
}

export type StartSide = (database: { url: string; sql: Sql }, motion: Motion) => Promise<Side>;

const mostResends = 10;

/** Flowable reports a conflict on some deciding votes that had no rival, and takes them when they are sent again. */
export function resendingVotes(side: Side, onResend = () => {}): Side["approve"] {
  return async (task) => {
    for (let resends = 0; ; resends++) {
      try {
        return await side.approve(task);
      } catch (error) {
        if (resends === mostResends || !(error instanceof Refused && side.isConflict(error))) throw error;
        onResend();
      }
    }
  };
}
