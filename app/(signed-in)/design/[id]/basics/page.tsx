export { BasicsTab as default } from "@/components/builder/basics-tab.tsx";
