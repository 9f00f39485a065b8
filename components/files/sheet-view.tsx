import { useTranslations } from "next-intl";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import classes from "./files.module.css";
import type { Sheet, Sheets } from "./sheets.ts";

/** Safari on a phone draws nothing on a larger canvas. */
const mostPixels = 4096 * 4096;

interface SheetProps {
  sheets: Sheets;
  number: number;
  /** The element that scrolls, and the width that a page has in it before any zoom. */
  frame: HTMLElement;
  room: number;
  zoom: number;
  quarterTurns: number;
}

/** One page. It is drawn only while it is in view or nearly so. */
export function SheetView({ sheets, number, frame, room, zoom, quarterTurns }: SheetProps) {
  const t = useTranslations("viewer");
  const box = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  const [sheet, setSheet] = useState<Sheet>();
  const [isDamaged, setDamaged] = useState(false);

  useEffect(() => {
    const notice = (entries: IntersectionObserverEntry[]) => setNear(Boolean(entries.at(-1)?.isIntersecting));
    const observer = new IntersectionObserver(notice, { root: frame, rootMargin: "50%" });
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, [frame]);

  useEffect(() => {
    if (isNear && !sheet) sheets.sheet(number).then(setSheet, () => setDamaged(true));
  }, [isNear, sheet, sheets, number]);

  const { width, height } = sheet ?? sheets.first;
  const [across, down] = quarterTurns % 2 ? [height, width] : [width, height];
  // A small picture only gets blurred by filling the room.
  const scale = zoom * Math.min(room / across, sheets.isPicture ? 1 : Number.POSITIVE_INFINITY);
  const turned = { width: width * scale, height: height * scale, rotate: `${quarterTurns / 4}turn` };
  return (
    <div ref={box} className={classes.sheet} style={{ width: across * scale, height: down * scale }} data-page={number}>
      {isDamaged && <p className={classes.lost}>{t("damagedPage", { number })}</p>}
      {isNear && sheet && !isDamaged && (
        <div className={classes.turned} style={{ ...turned, "--total-scale-factor": scale } as CSSProperties}>
          <Drawing sheet={sheet} scale={scale} onFailure={setDamaged} />
        </div>
      )}
    </div>
  );
}

function Drawing({ sheet, scale, onFailure }: { sheet: Sheet; scale: number; onFailure(has: true): void }) {
  const pixels = useRef<HTMLDivElement>(null);
  const words = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const drawing = new AbortController();
    const { signal } = drawing;
    // Small print is unreadable at one pixel to the pixel.
    const density = Math.min(
      scale * Math.max(2, devicePixelRatio),
      Math.sqrt(mostPixels / (sheet.width * sheet.height)),
    );
    // The last drawing stays, stretched, until this one is done.
    const canvas = document.createElement("canvas");
    canvas.width = Math.max(1, sheet.width * density);
    canvas.height = Math.max(1, sheet.height * density);
    sheet.draw(canvas, signal).then(
      () => signal.aborted || pixels.current?.replaceChildren(canvas),
      () => signal.aborted || onFailure(true),
    );
    return () => drawing.abort();
  }, [sheet, scale, onFailure]);

  useEffect(() => {
    const adding = new AbortController();
    // A page whose words cannot be read out of it can still be looked at.
    if (words.current) sheet.addText?.(words.current, adding.signal).catch(() => undefined);
    return () => adding.abort();
  }, [sheet]);

  return (
    <>
      <div ref={pixels} className={classes.pixels} />
      <div ref={words} className={classes.words} />
    </>
  );
}
