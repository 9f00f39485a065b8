import { ActionIcon } from "@mantine/core";
import { useTranslations } from "next-intl";
import {
  type CSSProperties,
  type PointerEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { ZoomButtons } from "../../common/zoom-buttons.tsx";
import classes from "./viewport.module.css";

/** `legible` is the smallest that it opens at. */
const scales = { least: 0.1, legible: 0.75, most: 2 };

interface Point {
  x: number;
  y: number;
}

interface ViewportProps {
  label: string;
  /** Whether it has a height of its own. Otherwise it is as tall as the flow. */
  fills?: boolean;
  children: ReactNode;
}

/** Zooms and pans a flow. It scrolls as any page does, so the focus, the keyboard and a finger need nothing of their own. */
export function Viewport({ label, fills, children }: ViewportProps) {
  const t = useTranslations("designer");
  const [frame, sheet] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  // In an object, so that Fit moves the flow also when the scale stays.
  const [{ scale }, setZoom] = useState({ scale: 1 });
  const [size, setSize] = useState<{ width: number; height: number; isWide: boolean }>();
  /** The point of the flow, as shares of its size, that is to be at a point of the window after the next zoom. */
  const anchor = useRef<{ share: Point; at: Point }>(undefined);
  const grabbed = useRef<Point>(undefined);

  const zoomTo = (wanted: number, around?: Point, share?: Point) => {
    const [view, flow] = [frame.current?.getBoundingClientRect(), sheet.current?.getBoundingClientRect()];
    if (!view || !flow) return;
    const at = around ?? { x: view.x + view.width / 2, y: view.y + (frame.current?.scrollTop ? view.height / 2 : 0) };
    anchor.current = { at, share: share ?? { x: (at.x - flow.x) / flow.width, y: (at.y - flow.y) / flow.height } };
    setZoom({ scale: Math.min(scales.most, Math.max(scales.least, wanted)) });
  };
  const fitting = (isWhole?: boolean) => {
    const [view, flow] = [frame.current, sheet.current];
    if (!view || !flow) return 1;
    return Math.min(1, view.clientWidth / flow.offsetWidth, isWhole ? view.clientHeight / flow.offsetHeight : 1);
  };
  // Also after a measuring, since the first zoom comes before the flow's size is known.
  useLayoutEffect(() => {
    const [flow, { share, at } = {}] = [sheet.current?.getBoundingClientRect(), anchor.current];
    if (!size || !flow || !share || !at) return;
    anchor.current = undefined;
    frame.current?.scrollBy(flow.x + share.x * flow.width - at.x, flow.y + share.y * flow.height - at.y);
  });

  const onOpen = useEffectEvent(() => zoomTo(Math.max(scales.legible, fitting()), undefined, { x: 0.5, y: 0 }));
  const onWheel = useEffectEvent((event: WheelEvent) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    // A wheel's notch is about 100, and a pinch sends many small ones.
    const turn = Math.max(-20, Math.min(20, event.deltaY));
    zoomTo(scale * Math.exp(-turn / 120), { x: event.clientX, y: event.clientY });
  });
  useLayoutEffect(() => {
    const [view, flow] = [frame.current, sheet.current];
    if (!view || !flow) return;
    const measure = () =>
      setSize({ width: flow.offsetWidth, height: flow.offsetHeight, isWide: flow.offsetWidth > view.clientWidth });
    const observer = new ResizeObserver(measure);
    observer.observe(flow);
    measure();
    onOpen();
    return () => observer.disconnect();
  }, [frame, sheet]);
  useEffect(() => {
    // React's own wheel listeners are passive, and could not keep the browser from zooming the page.
    const view = frame.current;
    view?.addEventListener("wheel", onWheel, { passive: false });
    return () => view?.removeEventListener("wheel", onWheel);
  }, [frame]);

  const grab = (event: PointerEvent<HTMLElement>) => {
    const { currentTarget, pointerType, button, clientX, clientY } = event;
    const target = event.target as Element;
    // React also sends the events of a menu, which is elsewhere in the page.
    const isGround = currentTarget.contains(target) && !target.closest("a, button, [data-card]");
    const isOnBar = target === currentTarget;
    if (pointerType !== "mouse" || button !== 0 || !isGround || isOnBar) return;
    grabbed.current = { x: clientX, y: clientY };
    currentTarget.setPointerCapture(event.pointerId);
  };
  const pan = ({ currentTarget, clientX, clientY }: PointerEvent) => {
    if (!grabbed.current) return;
    currentTarget.scrollBy(grabbed.current.x - clientX, grabbed.current.y - clientY);
    grabbed.current = { x: clientX, y: clientY };
  };
  const style = size && { "--scale": scale, "--width": `${size.width}px`, "--height": `${size.height}px` };
  return (
    <div className={classes.viewport} data-fills={fills}>
      <section
        ref={frame}
        className={classes.frame}
        aria-label={label}
        // A read-only flow has nothing else to take the focus, and must scroll by keyboard too.
        tabIndex={fills ? undefined : 0}
        onPointerDown={grab}
        onPointerMove={pan}
        onLostPointerCapture={() => {
          grabbed.current = undefined;
        }}
      >
        <div className={classes.ground}>
          <div className={classes.room} style={style as CSSProperties}>
            <div ref={sheet} className={classes.sheet}>
              {children}
            </div>
          </div>
        </div>
      </section>
      {(fills || size?.isWide || scale !== 1) && (
        <ZoomButtons
          className={classes.buttons}
          onZoom={(factor) => zoomTo(scale * factor)}
          onFit={() => zoomTo(fitting(fills))}
        >
          <ActionIcon variant="default" w={48} fz={12} title={t("actualSize")} onClick={() => zoomTo(1)}>
            {Math.round(scale * 100)}%
          </ActionIcon>
        </ZoomButtons>
      )}
    </div>
  );
}
