import { Moon, Sun, SunMoon } from "lucide-react";
import { type ReactNode, useSyncExternalStore } from "react";
import { IconButton } from "../../widgets/button.tsx";
import { Menu, MenuChoice } from "../../widgets/menu.tsx";
import { currentTheme, onThemeChange, setTheme, THEMES } from "../theme.ts";

const ICONS = { system: SunMoon, light: Sun, dark: Moon };
const NAMES = { system: "System", light: "Light", dark: "Dark" };

export function ThemeMenu(): ReactNode {
  const theme = useSyncExternalStore(onThemeChange, currentTheme);
  return (
    <Menu trigger={<IconButton icon={ICONS[theme]} label="Theme" />}>
      <MenuChoice value={theme} options={THEMES} labelOf={(option) => NAMES[option]} onChange={setTheme} />
    </Menu>
  );
}
