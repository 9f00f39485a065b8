import { useEffect, useEffectEvent, useState } from "react";
import { perform } from "@/app/_actions/perform.ts";
import type { Choice } from "../forms/directory-picker.tsx";

/** Gives the group that has just one of these names, such as "Finance", once it is found. */
export function useNamesakes(names: string[], tenant: string): (name: string) => Choice[] {
  const [found, setFound] = useState<Choice[]>([]);
  const search = useEffectEvent(async () => {
    for (const name of names) {
      // It is only a suggestion, so a failure leaves the picker empty.
      const answer = await perform("searchDirectory", { kinds: ["group"], search: name, tenant }).catch(
        () => undefined,
      );
      const [group, twin] = answer && !answer.refused ? answer.value.filter((each) => each.name === name) : [];
      if (group && !twin) setFound((before) => [...before, group]);
    }
  });
  useEffect(() => void search(), []);
  return (name) => found.filter((group) => group.name === name).slice(0, 1);
}
