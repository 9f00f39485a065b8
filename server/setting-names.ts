import { isWithin } from "../engine/spelling.ts";
import { log } from "./log.ts";

const prefix = "COUNTERSIGN_";

/**
 * Refuses a name that is nearly a setting's, since its default would silently apply. Other unknown ones only get a
 * warning: a plugin may read them, and Kubernetes makes some of its own for a service called countersign.
 */
export function checkNames(given: string[], known: string[], families: string[]): void {
  const others = given.filter((name) => !known.includes(name) && !families.some((family) => name.startsWith(family)));
  const slips = others.flatMap((name) => {
    const meant = meantBy(name.toUpperCase(), known);
    return meant ? `${name}: is not a setting. Did you mean ${meant}?` : [];
  });
  if (slips.length) throw new Error(slips.join("\n"));
  for (const name of others) if (name.startsWith(prefix)) log.warn(`${name} is not a setting, and is ignored`);
}

function meantBy(name: string, known: string[]): string | undefined {
  if (name === `${prefix}DATABASE_URL`) return "DATABASE_URL";
  return known.find((setting) => setting.startsWith(prefix) && isWithin(2, setting, name));
}
