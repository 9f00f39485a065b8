import type Viewer from "bpmn-js/lib/Viewer";
import { type ReactNode, useEffect, useState } from "react";
import { createPortal } from "react-dom";

interface Overlays {
  add(id: string, overlay: { html: HTMLElement; position: object; scale: boolean }): string;
  remove(id: string): void;
}

/** Pins its content to the top of a drawn element, at one size whatever the zoom. */
export function DiagramBadge({ viewer, id, children }: { viewer: Viewer; id: string; children: ReactNode }) {
  const [html] = useState(() => document.createElement("div"));
  useEffect(() => {
    if (!viewer.get<{ get(id: string): unknown }>("elementRegistry").get(id)) return;
    const overlays = viewer.get<Overlays>("overlays");
    html.style.transform = "translateY(-65%)";
    const added = overlays.add(id, { html, position: { top: 0, left: 4 }, scale: false });
    return () => overlays.remove(added);
  }, [viewer, id, html]);
  return createPortal(children, html);
}
