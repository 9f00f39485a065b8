import { Accessibility, PointerActivationConstraints, PointerSensor } from "@dnd-kit/dom";
import { DragDropProvider, DragOverlay, useDraggable, useDroppable } from "@dnd-kit/react";
import { createContext, type ReactNode, use, useId } from "react";
import type { DeclaredType } from "@/engine/forms/types/index.ts";
import { inputs } from "../../forms/inputs/index.ts";
import classes from "./form.module.css";

// Dragging is for a mouse, a pen or a finger. The keyboard has buttons, and the list announces each change itself.

/** A field of a list, or with no `from` a new one from the palette. */
export type Dragged = { type: DeclaredType; label: string; from?: number };

interface List {
  id: string;
  /** The types that it takes from the palette. */
  types: readonly DeclaredType[];
  /** Set for the columns of line items, whose list lies within the form's. */
  isInner: boolean;
  /** `gap` counts the fields above the place where it was dropped. */
  onDrop(dragged: Dragged, gap: number): void;
}

const ListContext = createContext<List | undefined>(undefined);

const { Delay, Distance } = PointerActivationConstraints;
const sensors = [
  PointerSensor.configure({
    // A finger scrolls the page, unless it is on a grip or has rested a moment.
    activationConstraints: ({ pointerType, target }) =>
      pointerType === "touch" && !(target as Element).closest(`.${classes.grip}`)
        ? [new Delay({ value: 250, tolerance: 8 })]
        : [new Distance({ value: 5 })],
    preventActivation: () => false,
  }),
];

/** A list that things are dropped into. One within another shares its palette. */
export function Dragging({ children, ...given }: Pick<List, "types" | "onDrop"> & { children: ReactNode }) {
  const isInner = Boolean(use(ListContext));
  const list = <ListContext value={{ ...given, id: useId(), isInner }}>{children}</ListContext>;
  if (isInner) return list;
  return (
    <DragDropProvider
      sensors={sensors}
      plugins={(usual) => usual.filter((plugin) => plugin !== Accessibility)}
      onDragEnd={({ canceled, operation: { source, target } }) => {
        if (!canceled && source && target) target.data.drop(source.data);
      }}
    >
      {list}
      <DragOverlay dropAnimation={null}>{({ data }) => <Lifted {...(data as Dragged)} />}</DragOverlay>
    </DragDropProvider>
  );
}

function Lifted({ type, label }: Dragged) {
  const { Icon } = inputs[type];
  return (
    <div className={classes.lifted}>
      <Icon size={18} stroke={1.6} />
      <span className={classes.label}>{label}</span>
    </div>
  );
}

export const useDragged = (data: Dragged, disabled?: boolean) =>
  useDraggable({ id: useId(), data: { ...data, list: use(ListContext)?.id }, disabled });

/** Above any that the library gives by itself. */
const highestPriority = 4;

/** Covers the upper or lower half of a field, or the foot of the list, and draws a line where a drop would go. */
export function DropZone({ gap, part }: { gap: number; part: "upper" | "lower" | "foot" }) {
  const list = use(ListContext);
  const { ref, isDropTarget } = useDroppable({
    id: useId(),
    data: { drop: (dragged: Dragged) => list?.onDrop(dragged, gap) },
    accept: ({ data }) => (data.from === undefined ? Boolean(list?.types.includes(data.type)) : data.list === list?.id),
    collisionPriority: list?.isInner ? highestPriority : undefined,
  });
  return <div ref={ref} className={classes.zone} data-part={part} data-target={isDropTarget || undefined} />;
}
