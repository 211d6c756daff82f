import * as Dropdown from "@radix-ui/react-dropdown-menu";
import { Check, type LucideIcon } from "lucide-react";
import type { ReactElement, ReactNode } from "react";
import styles from "./overlay.module.css";

export interface MenuProps extends Pick<Dropdown.DropdownMenuContentProps, "align" | "onCloseAutoFocus"> {
  readonly trigger: ReactElement;
  readonly children: ReactNode;
  readonly onOpenChange?: (open: boolean) => void;
}

export function Menu({ trigger, onOpenChange, align = "end", ...content }: MenuProps): ReactNode {
  return (
    <Dropdown.Root modal={false} onOpenChange={onOpenChange}>
      <Dropdown.Trigger asChild>{trigger}</Dropdown.Trigger>
      <Dropdown.Portal>
        <Dropdown.Content className={styles.menu} align={align} sideOffset={4} collisionPadding={8} {...content} />
      </Dropdown.Portal>
    </Dropdown.Root>
  );
}

export interface MenuItemProps {
  readonly icon: LucideIcon;
  readonly onSelect: () => void;
  readonly children: ReactNode;
}

export function MenuItem({ icon: Icon, onSelect, children }: MenuItemProps): ReactNode {
  return (
    <Dropdown.Item className={styles.item} onSelect={onSelect}>
      <Icon size={14} className={styles.mark} />
      {children}
    </Dropdown.Item>
  );
}

export interface MenuChoiceProps<Value extends string> {
  readonly value: string;
  readonly options: readonly Value[];
  readonly labelOf: (value: Value) => string;
  readonly onChange: (value: Value) => void;
}

export function MenuChoice<Value extends string>(props: MenuChoiceProps<Value>): ReactNode {
  return (
    <Dropdown.RadioGroup value={props.value}>
      {props.options.map((option) => (
        <Dropdown.RadioItem key={option} value={option} className={styles.item} onSelect={() => props.onChange(option)}>
          <Dropdown.ItemIndicator asChild>
            <Check size={14} className={styles.mark} />
          </Dropdown.ItemIndicator>
          {props.labelOf(option)}
        </Dropdown.RadioItem>
      ))}
    </Dropdown.RadioGroup>
  );
}

export function MenuSeparator(): ReactNode {
  return <Dropdown.Separator className={styles.separator} />;
}
