import { later } from "../../base/clock.ts";
import type { Dependencies } from "../dependencies.ts";

/** No commit that is still under way is this old. */
const everySeconds = 60;

/** Ends all transactions in doubt now, and from then on those of any node that dies. Returns the way to stop. */
export function keepRecovering({ connectors, clock }: Dependencies): () => Promise<void> {
  if (!connectors.dataSources.names.length) return async () => {};
  let recovering = connectors.prepared.recover(0);
  const setAlarm = (): (() => void) =>
    clock.alarm(later(clock.now(), everySeconds * 1000), () => {
      callOff = setAlarm();
      recovering = recovering.then(() => connectors.prepared.recover(everySeconds));
    });
  let callOff = setAlarm();
  return () => {
    callOff();
    return recovering;
  };
}
