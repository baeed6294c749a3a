// The editors' look. The colours are in www/styles/theme.css.

import { EditorView } from "@codemirror/view";

const underline = (style: string) => ({ textDecoration: `underline 1px ${style}` });

const field = {
  border: "1px solid var(--border)",
  borderRadius: "4px",
  background: "var(--surface)",
  color: "var(--text)",
  fontSize: "12px",
};

export const theme = EditorView.theme({
  "&": { height: "100%", maxHeight: "var(--tallest, none)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "12.5px/1.55 var(--font-code)" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", paddingRight: "8px" },
  ".cm-content.cm-lineWrapping": { wordBreak: "normal", lineBreak: "anywhere" },
  "[data-padding]::after": { content: "attr(data-padding)", visibility: "hidden" },
  // An empty line holds a <br>, after which the padding would start a row too low.
  "[data-padding] br": { display: "none" },
  ".cm-cursor": { borderLeftColor: "var(--text)" },
  ".cm-placeholder": { color: "var(--muted)" },
  // CodeMirror's own rule for a focused editor is more specific than a theme's.
  ".cm-selectionBackground": { background: "var(--selection) !important" },
  "&.cm-focused .paired, .cm-searchMatch": { background: "var(--selection)" },
  ".cm-panels, .cm-tooltip": {
    borderColor: "var(--border)",
    background: "var(--chrome)",
    color: "var(--text)",
  },
  ".cm-textfield, .cm-button": field,
  ".cm-panel.cm-search [name=close]": { color: "var(--text)" },

  ".ir-comment": { color: "var(--muted)", fontStyle: "italic" },
  ".ir-meta": { color: "var(--muted)" },
  ".ir-keyword": { color: "var(--keyword)" },
  ".ir-type": { color: "var(--type)" },
  ".ir-global": { color: "var(--global)" },
  ".ir-literal": { color: "var(--literal)" },
  ".ir-string": { color: "var(--string)" },
  ".ir-label": { fontWeight: "600" },

  ".cm-foldGutter": { width: "12px" },
  ".cm-foldGutter .cm-gutterElement": { opacity: "0.7", cursor: "pointer" },
  ".cm-foldPlaceholder": { ...field, padding: "0 4px", margin: "0 6px" },
  ".explanation": { maxWidth: "460px", padding: "3px 8px", font: "12px/1.5 var(--font-code)" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: "var(--selection)",
    color: "inherit",
  },
  ".cm-completionDetail": { color: "var(--muted)", font: "11px var(--font-text)" },
  ".use": { borderRadius: "2px", boxShadow: "0 0 0 1px var(--muted)" },

  ".removed": { background: "var(--removed)" },
  ".added": { background: "var(--added)" },
  ".changed": { borderRadius: "2px", fontWeight: "700" },
  ".removed .changed": { background: "var(--removed)", boxShadow: "0 1px var(--error)" },
  ".added .changed": { background: "var(--added)", boxShadow: "0 1px var(--good)" },
  ".gap, .skipped": { background: "var(--hover)" },
  ".cm-line.lit": { background: "var(--lit)", boxShadow: "inset 3px 0 var(--accent)" },
  ".remark": {
    marginLeft: "2ch",
    padding: "0 4px",
    borderRadius: "3px",
    background: "var(--lit)",
    color: "var(--accent)",
  },
  ".remark.fault": { background: "var(--removed)", color: "var(--error)" },

  // CodeMirror's underlines are data: images, which the content security policy forbids.
  ".cm-lintRange": {
    backgroundImage: "none",
    textDecorationSkipInk: "none",
    textUnderlineOffset: "3px",
  },
  ".cm-lintRange-error": underline("wavy var(--error)"),
  ".cm-lintRange-warning": underline("wavy var(--finding)"),
  ".cm-lintRange-info": underline("dashed var(--warning)"),
  ".cm-lintRange-hint": underline("dotted var(--muted)"),
  ".cm-diagnostic": { maxWidth: "480px", borderLeft: "none" },
});
