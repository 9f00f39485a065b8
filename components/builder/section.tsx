import { IconChevronRight } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import classes from "./panel.module.css";

/** What most processes leave alone. It is not rendered until it is opened. */
export function Section({ title, opens = false, children }: { title: string; opens?: boolean; children: ReactNode }) {
  const [isOpen, setOpen] = useState(opens);
  return (
    <details className={classes.section} open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <IconChevronRight size={16} />
        {title}
      </summary>
      {isOpen && <div>{children}</div>}
    </details>
  );
}
