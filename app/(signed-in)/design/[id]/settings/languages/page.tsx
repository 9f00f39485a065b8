export { LanguagesPage as default } from "@/components/builder/languages/languages-page.tsx";
