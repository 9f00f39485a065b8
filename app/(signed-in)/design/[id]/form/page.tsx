export { FormTab as default } from "@/components/builder/form/form-tab.tsx";
