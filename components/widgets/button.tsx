import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";

export interface ButtonProps extends ComponentProps<"button"> {
  readonly look?: "outline" | "solid" | "quiet" | "pill";
  readonly small?: boolean;
}

export function Button({ look = "outline", small = false, className = "", ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={`${styles.button} ${className}`} data-look={look} data-small={small} {...rest} />
  );
}

export interface IconButtonProps extends ButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly shortcut?: string;
}

export function IconButton({ icon: Icon, label, shortcut, ...rest }: IconButtonProps): ReactNode {
  const title = shortcut === undefined ? label : `${label} (${shortcut})`;
  return (
    <Button look="quiet" data-icon aria-label={label} title={title} {...rest}>
      <Icon size={14} />
    </Button>
  );
}
