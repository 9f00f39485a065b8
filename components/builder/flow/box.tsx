import { ActionIcon, Menu, UnstyledButton } from "@mantine/core";
import { IconAlertCircle, IconDots } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import type { ReactNode } from "react";
import type { Tone } from "../../common/tag.tsx";
import { Remedy } from "../../design/remedy.tsx";
import classes from "./flow.module.css";
import { type Pin, useFlow } from "./use-flow.ts";

export interface Command {
  label: string;
  run: (() => void) | undefined;
  isDangerous?: boolean;
}

/** A command with nothing to run is shown as unavailable. */
export function Commands({ of, commands }: { of: string; commands: Command[] }) {
  const t = useTranslations("builder.flow");
  return (
    <Menu position="bottom-end" shadow="md">
      <Menu.Target>
        <ActionIcon className={classes.commands} variant="subtle" color="gray" aria-label={t("commands", { name: of })}>
          <IconDots size={16} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {commands.map(({ label, run, isDangerous }) => (
          <Menu.Item key={label} c={isDangerous ? "var(--red)" : undefined} disabled={!run} onClick={run}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

export function Pins({ pins }: { pins: Pin[] }) {
  return pins.map(({ tone, text }) => (
    <span key={text} className={classes.pin} data-tone={tone}>
      <IconAlertCircle size={14} />
      <span>{text}</span>
    </span>
  ));
}

interface BoxProps {
  id: string;
  /** A branch's head has none: it takes its branch's colour. */
  tone?: Tone;
  icon?: ReactNode;
  title: string;
  aside?: ReactNode;
  sentence?: string;
  commands: Command[];
  /** Buttons on its edges. */
  children?: ReactNode;
}

/** A card or the head of a branch, which opens its panel. */
export function Box({ id, tone, icon, title, aside, sentence, commands, children }: BoxProps) {
  const { selected, select, pinsOn, moving, focus } = useFlow();
  const pins = pinsOn(id);
  return (
    <div
      className={classes.box}
      data-tone={tone}
      data-branch={!tone || undefined}
      data-selected={selected === id || moving?.id === id || undefined}
      data-faulty={pins.some(({ tone }) => tone === "red") || undefined}
    >
      <UnstyledButton
        className={classes.face}
        data-card={id}
        aria-expanded={selected === id}
        onClick={() => select(id)}
      >
        <span className={classes.title}>
          {icon}
          <span>{title}</span>
          {aside}
        </span>{" "}
        {sentence && <span className={classes.sentence}>{sentence}</span>} <Pins pins={pins} />
      </UnstyledButton>
      {commands.length > 0 && <Commands of={title} commands={commands} />}
      <div className={classes.remedies}>
        {pins.map(({ text, finding }) => finding && <Remedy key={text} finding={finding} onChosen={() => focus(id)} />)}
      </div>
      {children}
    </div>
  );
}
