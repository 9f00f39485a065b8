import { useState } from "react";

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Mantine's pickers keep what was picked in hidden inputs, so those count too. A search is nobody's work. */
function entriesIn(frame: HTMLElement): string[] {
  const controls = frame.querySelectorAll<Control>(":is(input, textarea, select):not([readonly], [type=search])");
  return [...controls].map((control) =>
    control.matches("[type=checkbox], [type=radio]") ? String(control.matches(":checked")) : control.value,
  );
}

/**
 * Tells whether a person has changed the inputs inside an element, by reading them, so it needs no word from whoever
 * holds their state. Spread `frame` on that element. `forget` takes the inputs as they stand for saved.
 */
export function useEdited() {
  const [watch] = useState(() => {
    let element: HTMLElement | null = null;
    let before = "";
    let isTouched = false;
    const forget = () => {
      before = element ? JSON.stringify(entriesIn(element)) : "";
      isTouched = false;
    };
    const touched = () => {
      isTouched = true;
    };
    // What the page fills in by itself, until the first touch, is no edit.
    const touching = () => {
      if (!isTouched) forget();
      touched();
    };
    const ref = (mounted: HTMLElement | null) => {
      element = mounted;
      forget();
    };
    const isEdited = () => {
      const entries = element && isTouched ? entriesIn(element) : [];
      return entries.length > 0 && JSON.stringify(entries) !== before;
    };
    /** What was typed as text, and never a password. */
    const texts = () =>
      [...(element?.querySelectorAll<Control>("textarea, input:is([type=text], :not([type]))") ?? [])]
        .filter((control) => !control.matches("[readonly], [aria-haspopup], [autocomplete$=password]"))
        .map(({ value }) => value)
        .filter((text) => text.trim() && !before.includes(JSON.stringify(text)));
    const frame = { ref, onPointerDownCapture: touching, onKeyDownCapture: touching, onChangeCapture: touched };
    return { frame, isEdited, texts, forget };
  });
  return watch;
}
