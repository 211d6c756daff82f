import * as Radix from "@radix-ui/react-popover";
import type { ReactElement, ReactNode } from "react";
import styles from "./overlay.module.css";

export interface PopoverProps extends Pick<Radix.PopoverProps, "open" | "onOpenChange" | "children"> {
  readonly label: string;
  readonly trigger: ReactElement;
}

export function Popover({ label, trigger, children, ...root }: PopoverProps): ReactNode {
  return (
    <Radix.Root {...root}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.popover} aria-label={label} align="end" sideOffset={6} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
