import DOMPurify, { type Config } from "dompurify";
import { marked } from "marked";
import { type ReactNode, useMemo } from "react";
import styles from "./markdown-view.module.css";

/** Beyond scripts, this bars whatever could restyle the page or pass for one of its controls. */
const ALLOWED: Config = {
  USE_PROFILES: { html: true },
  FORBID_TAGS: ["style", "form", "button", "textarea", "select", "dialog", "main"],
  FORBID_ATTR: ["style", "class", "id", "name", "popover", "popovertarget"],
  ALLOW_DATA_ATTR: false,
};

DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  if (element instanceof HTMLInputElement) element.disabled = true;
  if (element instanceof HTMLAnchorElement) {
    element.target = "_blank";
    element.rel = "noopener noreferrer";
  }
});

export function MarkdownView({ source }: { readonly source: string }): ReactNode {
  const html = useMemo(() => ({ __html: DOMPurify.sanitize(toHtml(source), ALLOWED) }), [source]);
  return <div className={styles.prose} dangerouslySetInnerHTML={html} />;
}

function toHtml(source: string): string {
  try {
    return marked.parse(source, { async: false });
  } catch {
    // Nesting thousands deep overflows the parser's stack, which must not take the page with it.
    return "<p>This Markdown is nested too deeply to show.</p>";
  }
}
