import type { Actor } from "../approvals/actor.ts";
import type { HandedOver, Succession } from "../commands/hand-over.ts";
import { handOver, passOnFrom } from "../commands/hand-over.ts";
import { requestsDependingOn, requestsThatMayAsk } from "../store/leavers.ts";
import type { Dependencies } from "./dependencies.ts";
import type { Runner } from "./runner.ts";
/** What becomes of the tasks of someone who leaves. Each request is a command of its own. */
export function leaversOver({ sql, onError }: Dependencies, runner: Runner) {
  return {
    requestsOf: (person: string) => requestsDependingOn(sql, person),

    requestsThatMayAsk: (person: string, definitionIds: string[]) => requestsThatMayAsk(sql, person, definitionIds),

    /** After a deactivation. A task that cannot be passed on stays where it is, and so needs an owner. */
    async passOn(person: string, actor: Actor): Promise<void> {
      for (const requestId of await requestsDependingOn(sql, person)) {
        await runner
          .change({ requestId }, { actor, allowsRecused: true }, (run) => passOnFrom(run, person))
          .catch((error) => onError(error, `A deactivated person's task in ${requestId} could not be passed on`));
      }
    },

    handOver({ requestId, actor, isPreview, ...succession }: HandingOver): Promise<HandedOver[]> {
      return runner[isPreview ? "preview" : "change"]({ requestId }, { actor }, (run) => handOver(run, succession));
    },
  };
}

interface HandingOver extends Succession {
  requestId: string;
  actor?: Actor;
  isPreview: boolean;
}
