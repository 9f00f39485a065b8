export { SettingsTab as default } from "@/components/builder/settings-tab.tsx";
