import type { Actor } from "../approvals/actor.ts";
import type { HandedOver } from "../commands/hand-over.ts";
import { handOver, passOnFrom } from "../commands/hand-over.ts";
import { requestsDependingOn } from "../store/requests.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Runner } from "./runner.ts";
/** What becomes of the tasks of someone who leaves. Each request is a command of its own. */
export function leaversOver({ sql, onError }: Dependencies, runner: Runner) {
  return {
    requestsOf: (person: string) => requestsDependingOn(sql, person),

    /** After a deactivation. A task that cannot be passed on stays where it is, and so needs an owner. */
    async passOn(person: string, actor: Actor): Promise<void> {
      for (const requestId of await requestsDependingOn(sql, person)) {
        await runner
          .change({ requestId }, { actor, allowsRecused: true }, (run) => passOnFrom(run, person))
          .catch((error) => onError(error, `A deactivated person's task in ${requestId} could not be passed on`));
      }
    },

    handOver({ requestId, actor, from, to, comment, isPreview }: HandingOver): Promise<HandedOver[]> {
      return runner[isPreview ? "preview" : "change"]({ requestId }, { actor }, (run) =>
        handOver(run, from, to, comment),
      );
    },
  };
}

interface HandingOver {
  requestId: string;
  actor: Actor;
  from: string;
  to: string;
  comment?: string;
  isPreview: boolean;
}
