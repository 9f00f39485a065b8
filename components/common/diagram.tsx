import { ZoomButtons } from "./zoom-buttons.tsx";
import "bpmn-js/dist/assets/diagram-js.css";
import type Viewer from "bpmn-js/lib/Viewer";
import { useTranslations } from "next-intl";
import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Diagram as Drawing } from "@/server/processes/diagram.ts";
import classes from "./diagram.module.css";
import { DiagramBadge } from "./diagram-badge.tsx";
import { Notice } from "./notice.tsx";

type Path = Partial<Record<"passed" | "active" | "rejected" | "returned", string[]>>;

type Box = Record<"x" | "y" | "width" | "height", number>;

interface Canvas {
  zoom(level?: number | "fit-viewport", centre?: "auto"): number;
  viewbox(box?: Box): Box & { scale: number; inner: Box; outer: { width: number; height: number } };
  scroll(delta: { dx: number; dy: number }): void;
  resized(): void;
  hasMarker(id: string, marker: string): boolean;
  addMarker(id: string, marker: string): void;
  removeMarker(id: string, marker: string): void;
}

const margin = 24;
/** Below this scale the labels cannot be read. */
const legible = 0.6;

/** Scales the drawing to fit. If that would go below `smallest`, it shows the part around the active step instead. */
function show(viewer: Viewer, smallest = 0): void {
  const canvas = viewer.get<Canvas>("canvas");
  canvas.resized();
  const { inner, outer } = canvas.viewbox();
  if (!outer.width || !inner.width) return;
  const scale = Math.max(
    smallest,
    Math.min(1, outer.width / (inner.width + 2 * margin), outer.height / (inner.height + 2 * margin)),
  );
  const [width, height] = [outer.width / scale, outer.height / scale];
  const active = viewer
    .get<Elements>("elementRegistry")
    .getAll()
    .find(({ id }) => canvas.hasMarker(id, "active"));
  const place = (start: number, length: number, shown: number, wanted = start) =>
    shown >= length
      ? start + (length - shown) / 2
      : Math.max(start - margin, Math.min(wanted - shown / 3, start + length + margin - shown));
  canvas.viewbox({
    x: place(inner.x, inner.width, width, active?.x),
    y: place(inner.y, inner.height, height, active?.y),
    width,
    height,
  });
}

/** As much of a finger's move as brings more of the drawing into view. */
function revealing(canvas: Canvas, dx: number, dy: number): { dx: number; dy: number } {
  const { x, y, width, height, scale, inner } = canvas.viewbox();
  // Less than a pixel is left over from rounding, and must not hold the page still.
  const room = (hidden: number) => Math.max(0, Math.floor((hidden + margin) * scale));
  const within = (move: number, before: number, after: number) => Math.max(-room(after), Math.min(move, room(before)));
  return {
    dx: within(dx, x - inner.x, inner.x + inner.width - x - width),
    dy: within(dy, y - inner.y, inner.y + inner.height - y - height),
  };
}

/** diagram-js pans by mouse only. A swipe with nothing left to reveal, and a pinch, stay the page's. */
function panByTouch(canvas: Canvas, element: HTMLElement, signal: AbortSignal): void {
  let last: Touch | undefined;
  let isPanning = false;
  const start = ({ touches }: TouchEvent) => {
    last = touches.length === 1 ? touches[0] : undefined;
    isPanning = false;
  };
  const move = (event: TouchEvent) => {
    const touch = event.touches[0];
    if (!last || !touch || event.touches.length > 1) return;
    const [dx, dy] = [touch.clientX - last.clientX, touch.clientY - last.clientY];
    if (!dx && !dy) return;
    const step = revealing(canvas, dx, dy);
    // The first move decides, because a scroll that has begun cannot be taken back from the browser.
    isPanning ||= event.cancelable && (Math.abs(dx) > Math.abs(dy) ? step.dx : step.dy) !== 0;
    last = isPanning ? touch : undefined;
    if (!isPanning) return;
    event.preventDefault();
    canvas.scroll(step);
  };
  element.addEventListener("touchstart", start, { passive: true, signal });
  element.addEventListener("touchmove", move, { passive: false, signal });
}

interface Elements {
  getAll(): { id: string; x?: number; y?: number }[];
}

interface DiagramProps {
  diagram: Drawing;
  path?: Path;
  badges?: { elementId: string; content: ReactNode }[];
}

/** The BPMN diagram, with the path that a request has taken. The viewer is loaded only when one is shown. */
export function Diagram({ diagram: { xml, diagramId, drawnAs }, path, badges = [] }: DiagramProps) {
  const t = useTranslations("diagram");
  const container = useRef<HTMLDivElement>(null);
  const [viewer, setViewer] = useState<Viewer | "failed">();

  useEffect(() => {
    let created: Viewer | undefined;
    let isCurrent = true;
    const draw = async () => {
      const [{ default: BpmnViewer }, { default: panning }] = await Promise.all([
        import("bpmn-js/lib/Viewer"),
        import("diagram-js/lib/navigation/movecanvas"),
      ]);
      if (!isCurrent || !container.current) return;
      const bpmnRenderer = {
        defaultFillColor: "var(--surface)",
        defaultStrokeColor: "var(--quiet)",
        defaultLabelColor: "var(--text)",
      };
      // No zooming by the wheel, which would trap the page's scrolling.
      created = new BpmnViewer({ container: container.current, additionalModules: [panning], bpmnRenderer });
      await created.importXML(xml, diagramId);
      if (!isCurrent) return;
      const { inner } = created.get<Canvas>("canvas").viewbox();
      container.current.style.height = `${Math.min(inner.height + 4 * margin, 440)}px`;
      setViewer(created);
    };
    draw().catch(() => isCurrent && setViewer("failed"));
    return () => {
      isCurrent = false;
      setViewer(undefined);
      created?.destroy();
    };
  }, [xml, diagramId]);

  useEffect(() => {
    if (typeof viewer !== "object" || !path) return;
    const canvas = viewer.get<Canvas>("canvas");
    const drawn = viewer.get<Elements>("elementRegistry");
    const ids = new Map(drawnAs);
    for (const [marker, elements] of Object.entries(path)) {
      const marked = new Set(elements.map((id) => ids.get(id) ?? id));
      for (const { id } of drawn.getAll()) canvas[marked.has(id) ? "addMarker" : "removeMarker"](id, marker);
    }
  }, [viewer, path, drawnAs]);

  useEffect(() => {
    if (typeof viewer !== "object" || !container.current) return;
    const resizes = new ResizeObserver(() => show(viewer, legible));
    resizes.observe(container.current);
    return () => resizes.disconnect();
  }, [viewer]);

  useEffect(() => {
    if (typeof viewer !== "object" || !container.current) return;
    const listening = new AbortController();
    panByTouch(viewer.get<Canvas>("canvas"), container.current, listening.signal);
    return () => listening.abort();
  }, [viewer]);

  if (viewer === "failed") return <Notice tone="grey">{t("failed")}</Notice>;
  const zoom = (factor: number) => {
    const canvas = viewer?.get<Canvas>("canvas");
    canvas?.zoom(canvas.zoom() * factor, "auto");
  };
  return (
    <div className={classes.frame}>
      <div ref={container} className={classes.canvas} />
      {viewer &&
        badges.map(({ elementId, content }) => (
          <DiagramBadge key={elementId} viewer={viewer} id={new Map(drawnAs).get(elementId) ?? elementId}>
            {content}
          </DiagramBadge>
        ))}
      <ZoomButtons className={classes.controls} onZoom={zoom} onFit={() => viewer && show(viewer)} />
    </div>
  );
}
