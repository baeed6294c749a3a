// Writes the values of a run, and why it stopped, at the ends of their lines.

import type { Text } from "@codemirror/state";
import { Decoration, type DecorationSet, WidgetType } from "@codemirror/view";

/** `Remark` of web/src/account.rs. */
export interface Remark {
  line: number;
  name?: string;
  text: string;
  before?: string;
}

class RemarkWidget extends WidgetType {
  constructor(readonly remark: Remark) {
    super();
  }

  toDOM(): HTMLElement {
    const { name, text, before } = this.remark;
    const contrast = before === undefined ? "" : ` ≠ ${before} before`;
    return Object.assign(document.createElement("span"), {
      className: name === undefined || before !== undefined ? "remark fault" : "remark",
      textContent: `${name === undefined ? "✗" : "⇒"} ${text}${contrast}`,
    });
  }
}

/** `origins` are those of a sheet. Without them the text is the source itself. */
export function decorateRemarks(remarks: Remark[], text: Text, origins?: number[]): DecorationSet {
  const madeFrom = new Map<number, number[]>();
  for (let index = 0; remarks.length > 0 && origins && index < origins.length; index += 4) {
    const [line = 0, , source = 0] = origins.slice(index, index + 3);
    const lines = madeFrom.get(source) ?? [];
    madeFrom.set(source, lines);
    lines.push(line);
  }
  const place = ({ line, name }: Remark) => {
    const candidates = origins ? (madeFrom.get(line) ?? []) : [line];
    const lines = candidates.filter((it) => it <= text.lines).map((it) => text.line(it));
    if (!origins || name === undefined) return lines.at(-1);
    return lines.find((it) => it.text.startsWith(`  ${name} =`));
  };
  const widgets = remarks.flatMap((remark) => {
    const line = place(remark);
    const widget = Decoration.widget({ widget: new RemarkWidget(remark), side: 1 });
    return line ? [widget.range(line.to)] : [];
  });
  return Decoration.set(widgets, true);
}
