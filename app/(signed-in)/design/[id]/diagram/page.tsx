import { getLocale } from "next-intl/server";
import { LazyEditor } from "@/components/editor/lazy-editor.tsx";

export default async function DiagramPage() {
  return <LazyEditor key={await getLocale()} />;
}
