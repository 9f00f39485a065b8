"use server";

import { refresh } from "next/cache";
import { services } from "@/server/boot/running.ts";
import type { ActionName, InputOf, OutputOf } from "@/server/boot/services.ts";
import { type Answer, answerViewer } from "../_lib/action.ts";

/** Runs a use case that is declared with an `action`, as whoever is signed in. */
export async function perform<Name extends ActionName>(
  name: Name,
  input: InputOf<Name>,
): Promise<Answer<OutputOf<Name>>> {
  const answer = await answerViewer(async (viewer) => {
    const { output, action } = await services().perform(viewer, name, input);
    if (action === "refreshes-page") refresh();
    return output;
  });
  // So that the dialog shows the other person's change when it is opened again.
  if (answer.refused?.code === "changed-meanwhile") refresh();
  return answer;
}
