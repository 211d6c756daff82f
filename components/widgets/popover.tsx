import * as Radix from "@radix-ui/react-popover";
import type { ReactElement, ReactNode } from "react";
import styles from "./overlay.module.css";

export interface PopoverProps extends Pick<Radix.PopoverProps, "open" | "onOpenChange" | "children"> {
  readonly label: string;
  readonly trigger: ReactElement;
}

/** The panel takes the focus, not its first field, where a stray key would replace a value. */
function focusPanel(event: Event): void {
  event.preventDefault();
  if (event.target instanceof HTMLElement) event.target.focus();
}

export function Popover({ label, trigger, children, ...root }: PopoverProps): ReactNode {
  return (
    <Radix.Root {...root}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className={styles.popover}
          aria-label={label}
          align="end"
          sideOffset={6}
          collisionPadding={8}
          onOpenAutoFocus={focusPanel}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
