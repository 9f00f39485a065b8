// `instance.state` as it is stored. Four of a token's fields have other keys there, which format 1 has fixed.
import type { State } from "../runtime/state.ts";

const storedKeys = { verdicts: "carried", verdictsOnEntry: "carriedIn", innerVerdicts: "gathered", visits: "trail" };
const toStored = new Map(Object.entries(storedKeys));
const fromStored = new Map([...toStored].map(([field, key]) => [key, field]));

export const writeState = (state: State): string => JSON.stringify(withKeys(state, toStored));

export const readState = (stored: State): State => withKeys(stored, fromStored);

function withKeys(state: State, keys: Map<string, string>): State {
  return { ...state, tokens: state.tokens.map((token) => renamed(token, keys)) };
}

/** A token's loop and its visits hold verdicts too. */
function renamed<T extends object>(holder: T, keys: Map<string, string>): T {
  const result: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(holder)) {
    if (value === undefined) continue;
    const isVisits = key === "visits" || key === storedKeys.visits;
    if (isVisits) result[keys.get(key) ?? key] = value.map((visit: object) => renamed(visit, keys));
    else result[keys.get(key) ?? key] = key === "loop" ? renamed(value, keys) : value;
  }
  return result as T;
}
