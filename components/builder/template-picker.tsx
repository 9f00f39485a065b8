import { Checkbox, Text, TextInput, UnstyledButton } from "@mantine/core";
import { IconBeach, IconFileText, IconPlus, IconReceipt, IconShoppingCart } from "@tabler/icons-react";
import { useTranslations } from "next-intl";
import { useState } from "react";
import { blankDesign } from "@/authoring/cards/blanks.ts";
import { type Cast, type Role, type TemplateName, templateOf, templateRoles } from "@/authoring/cards/templates.ts";
import { writeDesign } from "@/authoring/cards/write/write.ts";
import { withGlossary } from "@/authoring/edits/translations.ts";
import { usualLooks } from "@/common/catalogue.ts";
import { Dialog } from "../common/dialog.tsx";
import { useNewDraft } from "../design/use-new-draft.ts";
import { type Choice, DirectoryPicker } from "../forms/directory-picker.tsx";
import classes from "./builder.module.css";
import { useTemplateGlossary } from "./languages/use-template-glossary.ts";
import { useNamesakes } from "./use-namesakes.ts";

type Start = TemplateName | "blank";

const icons = {
  blank: IconPlus,
  purchase: IconShoppingCart,
  expense: IconReceipt,
  leave: IconBeach,
  contract: IconFileText,
};

interface PickerProps {
  tenant: string;
  admin: Choice;
}

export function TemplatePicker(props: PickerProps) {
  const t = useTranslations("builder");
  const [chosen, setChosen] = useState<Start>();
  return (
    <>
      <div className={classes.templates}>
        {(Object.keys(icons) as Start[]).map((name) => {
          const Icon = icons[name];
          return (
            <UnstyledButton key={name} className={classes.template} onClick={() => setChosen(name)}>
              <Icon size={22} stroke={1.6} />
              <Text component="span" fw={600}>
                {t(name === "blank" ? "templates.fromNothing" : `words.${name}`)}
              </Text>
              <Text component="span" fz={13} c="dimmed">
                {t(`templates.${name}`)}
              </Text>
            </UnstyledButton>
          );
        })}
      </div>
      {chosen && <Beginning start={chosen} {...props} onClose={() => setChosen(undefined)} />}
    </>
  );
}

/**
 * A template cannot know who Finance is here, so it asks. For someone with no manager it suggests the admin, for whom
 * that request would wait anyway.
 */
function Beginning({ start, tenant, admin, onClose }: PickerProps & { start: Start; onClose(): void }) {
  const t = useTranslations("builder");
  const languages = useTranslations("languages");
  const action = useNewDraft();
  const [name, setName] = useState(start === "blank" ? "" : t(`words.${start}`));
  const [people, setPeople] = useState<Partial<Record<Role, Choice[]>>>({});
  const [fallback, setFallback] = useState([admin]);
  const [isBilingual, setBilingual] = useState(start !== "blank");
  const { other, glossary } = useTemplateGlossary();
  const roles: readonly Role[] = start === "blank" ? [] : templateRoles[start];
  const namesakeOf = useNamesakes(
    roles.map((role) => t(`words.${role}`)),
    tenant,
  );
  const chosenFor = (role: Role) => people[role] ?? namesakeOf(t(`words.${role}`));
  const begin = () => {
    const cast: Cast = Object.fromEntries(
      roles.map((role) => [role, chosenFor(role).map(({ kind, id }) => ({ kind, id }))]),
    );
    const design =
      start === "blank"
        ? blankDesign(name)
        : templateOf(start, (word) => t(`words.${word}`), { ...cast, fallback: fallback[0]?.id });
    const xml = writeDesign({ ...design, name });
    void action.begin(
      {
        tenant,
        xml: isBilingual ? withGlossary(xml, other, glossary) : xml,
        access: { everyoneMayStart: true, ...usualLooks[start] },
      },
      "basics",
    );
  };
  return (
    <Dialog
      title={t(start === "blank" ? "templates.fromNothing" : `words.${start}`)}
      confirm={t("templates.begin")}
      {...{ action, onClose }}
      onConfirm={begin}
    >
      <TextInput
        label={t("basics.name")}
        required
        pattern=".*\S.*"
        maxLength={200}
        data-autofocus
        value={name}
        onChange={(event) => setName(event.target.value)}
      />
      {roles.length > 0 && <Text c="dimmed">{t("templates.roles")}</Text>}
      {roles.map((role) => (
        <DirectoryPicker
          key={role}
          label={t(`words.${role}`)}
          kinds={["person", "group"]}
          tenant={tenant}
          value={chosenFor(role)}
          onChange={(chosen) => setPeople({ ...people, [role]: chosen })}
        />
      ))}
      {roles.length > 0 && (
        <DirectoryPicker
          label={t("templates.fallback")}
          single
          kinds={["person"]}
          tenant={tenant}
          value={fallback}
          onChange={setFallback}
        />
      )}
      {start !== "blank" && (
        <Checkbox
          label={languages("alsoIn", { language: languages(`names.${other}`) })}
          description={languages("alsoInHelp", { language: languages(`names.${other}`) })}
          checked={isBilingual}
          onChange={(event) => setBilingual(event.target.checked)}
        />
      )}
    </Dialog>
  );
}
