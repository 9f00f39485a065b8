import { useTranslations } from "next-intl";
import classes from "./common.module.css";
import { useEngineText } from "./use-engine-text.ts";

/** Why some work failed, as the engine or another system put it. */
export function ErrorText({ error }: { error: string | null }) {
  const engineText = useEngineText();
  if (!error) return null;
  const { text, isWhole } = engineText(error);
  return (
    <>
      {/[\p{L}\p{N}]/u.test(text) && <p className={classes.error}>{text}</p>}
      {!isWhole && <OriginalText text={error} />}
    </>
  );
}

/** What could not be translated is a click away, because whoever mends the fault needs its very words. */
export function OriginalText({ text }: { text: string }) {
  const t = useTranslations("refusals");
  return (
    <details className={classes.original}>
      <summary>{t("original")}</summary>
      <p className={classes.error} lang="en">
        {text}
      </p>
    </details>
  );
}
