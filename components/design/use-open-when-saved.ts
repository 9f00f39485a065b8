import { useState } from "react";
import { useDesign } from "./use-design.ts";

/** For a dialog that is about the draft as the server holds it. It opens once that is what the page shows. */
export function useOpenWhenSaved() {
  const { store } = useDesign();
  const [phase, setPhase] = useState<"saving" | "open">();
  return {
    isSaving: phase === "saving",
    isOpen: phase === "open",
    close: () => setPhase(undefined),
    async open() {
      setPhase("saving");
      const isSaved = await store.flush();
      await store.check();
      setPhase(isSaved ? "open" : undefined);
    },
  };
}
