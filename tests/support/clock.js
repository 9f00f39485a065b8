import { Temporal } from "temporal-polyfill";

/** A clock that stands still until a test moves it. Workers and long polls sleep by it too. */
export function movableClock(start = "2030-01-07T09:00:00Z") {
  let now = new Date(start);
  const alarms = new Set();
  const ringDue = () => {
    for (const alarm of [...alarms].filter(({ at }) => at <= now)) if (alarms.delete(alarm)) alarm.ring();
  };
  const clock = {
    now: () => now,
    alarm(at, ring) {
      const alarm = { at, ring };
      alarms.add(alarm);
      queueMicrotask(ringDue);
      return () => alarms.delete(alarm);
    },
    /** The times that someone is sleeping until. */
    alarms: () => [...alarms].map(({ at }) => at),
    set(time) {
      now = new Date(time);
      ringDue();
    },
    /** By an ISO 8601 duration of days or less. */
    move: (duration) => clock.set(now.getTime() + Temporal.Duration.from(duration).total("milliseconds")),
  };
  return clock;
}
