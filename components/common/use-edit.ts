import { useState } from "react";

/**
 * Of an edit form's values, those that differ from when it opened, and under `seen` what they were then. A save of these
 * alone leaves other people's changes as they are, and the server refuses it if they changed the same field.
 */
export function useEdit<Values extends Record<string, unknown>>(values: Values) {
  const [opened] = useState(values);
  const changed = Object.keys(values).filter((name) => JSON.stringify(values[name]) !== JSON.stringify(opened[name]));
  const pick = (from: Values) => Object.fromEntries(changed.map((name) => [name, from[name]])) as Partial<Values>;
  return { ...pick(values), seen: pick(opened) };
}
