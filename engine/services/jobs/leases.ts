import { later } from "../../base/clock.ts";
import { renew, type StoredJob } from "../../store/jobs.ts";
import type { Dependencies } from "../dependencies.ts";

/** Someone else has done the job, or now holds it. */
export class Superseded extends Error {}

/** Renews the leases of the jobs in hand, well before they end. Returns the way to stop. */
export function keepLeases(
  { sql, clock, onError }: Dependencies,
  leaseMs: number,
  inHand: () => StoredJob[],
): () => void {
  const setAlarm = (): (() => void) =>
    clock.alarm(later(clock.now(), leaseMs / 3), () => {
      callOff = setAlarm();
      const held = inHand();
      if (!held.length) return;
      renew(sql, held, later(clock.now(), leaseMs)).catch((error) => onError(error, "Leases could not be renewed"));
    });
  let callOff = setAlarm();
  return () => callOff();
}
