import { Button, Group, Modal, Text } from "@mantine/core";
import { useTranslations } from "next-intl";
import { useEffect, useEffectEvent, useState } from "react";

interface Guard {
  /** Whether edits would be lost by going to that address, or with no address by leaving altogether. */
  loses(to?: URL): boolean;
  /** Tries to keep them, and answers whether that worked. */
  save(): Promise<boolean> | undefined;
}

const guards = new Set<Guard>();
let ask: ((discard: () => void) => void) | undefined;
/** The person has agreed, and the link or the step back is being taken again. */
let isLeaving = false;

/** The way out that is taken once the edits are saved. */
let awaited: (() => void) | undefined;
let isSaving = false;

const losing = (to?: URL) => (isLeaving ? [] : [...guards].filter(({ loses }) => loses(to)));

/** It asks only about what cannot be saved, or if the person tries again while that takes its time. */
async function saveOrAsk(losers: Guard[], leave: () => void): Promise<void> {
  if (isSaving) return askToDiscard(leave);
  [awaited, isSaving] = [leave, true];
  const saved = await Promise.all(losers.map(({ save }) => save()));
  isSaving = false;
  if (awaited !== leave) return;
  if (!saved.every(Boolean)) return askToDiscard(leave);
  isLeaving = true;
  leave();
}

/** Asks "Discard your changes?", and goes on only after a yes. */
export function askToDiscard(discard: () => void): void {
  ask?.(discard);
}

/** Whether the person has just said yes. */
export const isDiscardAgreed = () => isLeaving;

/** For a button that leaves by itself, as with `router.push`: it asks first if anything on the page is unsaved. */
export function whenLeaving(leave: () => void): void {
  const losers = losing();
  if (losers.length) void saveOrAsk(losers, leave);
  else leave();
}

/**
 * While `isUnsaved`, a link, Back and closing the tab each ask first. `keeps` names the addresses at which the edits stay
 * on the screen, such as the page's own tabs. With `save`, a link or Back waits for that instead.
 */
export function useUnsaved(
  isUnsaved: boolean | (() => boolean),
  keeps?: (to: URL) => boolean,
  save?: () => Promise<boolean>,
): void {
  const saveNow = useEffectEvent(() => save?.());
  const loses = useEffectEvent(
    (to?: URL) => !(to && keeps?.(to)) && (typeof isUnsaved === "function" ? isUnsaved() : isUnsaved),
  );
  const isActive = Boolean(isUnsaved);
  useEffect(() => {
    if (!isActive) return;
    const guard: Guard = { loses: (to) => loses(to), save: () => saveNow() };
    const warn = (event: Event) => !isLeaving && loses() && event.preventDefault();
    guards.add(guard);
    window.addEventListener("beforeunload", warn);
    return () => {
      guards.delete(guard);
      window.removeEventListener("beforeunload", warn);
    };
  }, [isActive]);
}

const isHere = ({ origin, pathname, search }: URL) =>
  origin === location.origin && pathname === location.pathname && search === location.search;

function holdLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest("a[href]") : null;
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!(link instanceof HTMLAnchorElement) || opensElsewhere || link.target || link.hasAttribute("download")) return;
  const to = new URL(link.href);
  const losers = to.protocol.startsWith("http") && !isHere(to) ? losing(to) : [];
  if (!losers.length) return;
  event.preventDefault();
  event.stopPropagation();
  // A menu's link is gone by the time of the answer.
  void saveOrAsk(losers, () => (link.isConnected ? link.click() : location.assign(to)));
}

function holdTraversal(event: NavigateEvent): void {
  const { url, key } = event.destination;
  if (event.navigationType !== "traverse" || !event.cancelable) return;
  const losers = isHere(new URL(url)) ? [] : losing(new URL(url));
  if (!losers.length) return;
  event.preventDefault();
  void saveOrAsk(losers, () => navigation.traverseTo(key));
}

/** The question itself. It is mounted once, for all pages. */
export function DiscardQuestion() {
  const t = useTranslations("unsaved");
  const [asked, setAsked] = useState<{ discard(): void; focused: Element | null }>();
  useEffect(() => {
    ask = (discard) => setAsked((earlier) => earlier ?? { discard, focused: document.activeElement });
    const listening = new AbortController();
    const { signal } = listening;
    const stay = () => {
      [isLeaving, awaited] = [false, undefined];
    };
    // Ahead of React's listeners, through which Next follows a link.
    window.addEventListener("click", holdLink, { capture: true, signal });
    window.navigation?.addEventListener("navigate", holdTraversal, { signal });
    // A yes holds until the person does something else.
    for (const name of ["pointerdown", "keydown", "input"])
      window.addEventListener(name, stay, { capture: true, signal });
    return () => listening.abort();
  }, []);
  if (!asked) return null;

  const keep = () => {
    setAsked(undefined);
    if (asked.focused instanceof HTMLElement) asked.focused.focus();
  };
  const discard = () => {
    setAsked(undefined);
    isLeaving = true;
    asked.discard();
  };
  return (
    <Modal
      opened
      onClose={keep}
      title={t("title")}
      size={380}
      radius={10}
      padding="lg"
      yOffset="20vh"
      zIndex={350}
      withCloseButton={false}
      returnFocus={false}
      // Every open modal hears Escape at the window. Here it comes later, so the dialog below cannot ask anew.
      closeOnEscape={false}
      onKeyDown={(event) => event.key === "Escape" && keep()}
      styles={{ title: { fontWeight: 600, fontSize: "1rem" } }}
    >
      <Text>{t("text")}</Text>
      <Group justify="flex-end" gap="xs" mt="md">
        <Button variant="default" onClick={keep} data-autofocus>
          {t("keep")}
        </Button>
        <Button color="red" onClick={discard}>
          {t("discard")}
        </Button>
      </Group>
    </Modal>
  );
}
