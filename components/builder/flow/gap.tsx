import { ActionIcon, Button, Menu, Text } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { blankCard } from "@/authoring/cards/blanks.ts";
import { type Card, cardsIn, newId } from "@/authoring/cards/design.ts";
import { inserted, isWithinLimits, moved, type Place } from "@/authoring/cards/edits.ts";
import { type ComponentType, componentTypes } from "@/engine/model/component-settings.ts";
import { useDesign } from "../../design/use-design.ts";
import { blankComponent } from "../../logic-flows/component-draft.ts";
import { componentIcons, useComponentWords } from "../../logic-flows/use-component-words.ts";
import classes from "./flow.module.css";
import { kinds } from "./kinds.ts";
import { useFlow } from "./use-flow.ts";

/** The line between two cards. `after` names what is above it. */
export function Gap({ place, after }: { place: Place; after: string }) {
  const t = useTranslations("builder.flow");
  const { design, change, moving, setMoving, focus } = useFlow();
  const [hasAdded, setAdded] = useState(false);
  if (moving) {
    const next = moved(design, moving, place);
    const drop = () => {
      if (next) change(next);
      setMoving(undefined);
      focus(moving.id);
    };
    return (
      <div className={classes.gap}>
        {next && isWithinLimits(next) && (
          <Button size="compact-xs" radius="xl" aria-label={t("moveAfter", { after })} onClick={drop}>
            {t("moveHere")}
          </Button>
        )}
      </div>
    );
  }
  return (
    <div className={classes.gap}>
      {/* A new card's panel takes the focus. */}
      <Menu
        position="right"
        shadow="md"
        returnFocus={!hasAdded}
        onOpen={() => setAdded(false)}
        middlewares={{ shift: { crossAxis: true, padding: 8 }, flip: false }}
      >
        <Menu.Target>
          <ActionIcon
            className={classes.plus}
            radius="xl"
            size={26}
            variant="default"
            aria-label={t("addAfter", { after })}
          >
            <IconPlus size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown className={classes.adding}>
          <Additions place={place} onAdd={() => setAdded(true)} />
        </Menu.Dropdown>
      </Menu>
    </div>
  );
}

function Additions({ place, onAdd }: { place: Place; onAdd(): void }) {
  const t = useTranslations("builder");
  const words = useComponentWords();
  const { isAdmin } = useDesign().draft;
  const { design, change, select, focus } = useFlow();
  const taken = new Set(cardsIn(design.cards).map(({ name }) => name));
  const fresh = (title: string) => {
    let name = title;
    for (let number = 2; taken.has(name); number++) name = `${title} ${number}`;
    return name;
  };
  const adding = (card: Card) => ({
    disabled: !isWithinLimits(inserted(design, place, card)),
    onClick() {
      onAdd();
      change(inserted(design, place, card));
      if (card.kind === "parallel") focus(card.id);
      else select(card.kind === "condition" ? card.branches[0]?.id : card.id);
    },
  });
  const component = (type: ComponentType): Card => ({
    kind: "component",
    id: newId(type),
    name: fresh(words.title(type)),
    settings: blankComponent(type, { dataSources: [], secrets: [] }),
  });
  // A process's own admin cannot publish what reaches outside it.
  const isAllowed = (kind: string) => isAdmin || !/^(call|sql|table|http|script|mail)$/.test(kind);
  return (
    <>
      {(Object.keys(kinds) as (keyof typeof kinds)[]).filter(isAllowed).map((kind) => {
        const { Icon, tone } = kinds[kind];
        const mark = (
          <span className={classes.mark} data-tone={tone}>
            <Icon size={16} />
          </span>
        );
        return (
          <Menu.Item
            key={kind}
            className={classes.wide}
            leftSection={mark}
            {...adding(blankCard(kind, fresh(t(`kinds.${kind}`))))}
          >
            {t(`kinds.${kind}`)}{" "}
            <Text component="span" display="block" size="xs" c="dimmed">
              {t(`purposes.${kind}`)}
            </Text>
          </Menu.Item>
        );
      })}
      <Menu.Label className={classes.wide}>{t("flow.automatic")}</Menu.Label>
      {componentTypes.filter(isAllowed).map((type) => {
        const Icon = componentIcons[type];
        return (
          <Menu.Item
            key={type}
            leftSection={<Icon size={16} />}
            title={words.purpose(type)}
            {...adding(component(type))}
          >
            {words.title(type)}
          </Menu.Item>
        );
      })}
    </>
  );
}
