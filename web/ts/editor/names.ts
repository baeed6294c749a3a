// Finds names in the text as it stands, so that all this works while the input has an error.

import type { Line, Text } from "@codemirror/state";

export interface Word {
  from: number;
  to: number;
  /** A label is spelled as its uses are, with `%`. */
  text: string;
}

const WORD = /;.*|[%@!#$]?"[^"]*":?|[%@!#$]?[-\w$.\\]+:?/g;
/** Longer lines are data, and not worth a search on each move of the cursor. */
const MAX_LINE_LENGTH = 20_000;

export function wordsOf(line: Pick<Line, "from" | "text">): Word[] {
  if (line.text.length > MAX_LINE_LENGTH) return [];
  const matches = [...line.text.matchAll(WORD)].filter(([text]) => !text.startsWith(";"));
  return matches.map(({ 0: whole, index }, nth) => {
    const bare = whole.replace(/:$/, "");
    const from = line.from + index;
    return { from, to: from + bare.length, text: nth === 0 && bare !== whole ? `%${bare}` : bare };
  });
}

export function wordAt(text: Text, offset: number): Word | undefined {
  return wordsOf(text.lineAt(offset)).find(({ from, to }) => from <= offset && offset <= to);
}

export const isName = ({ text }: Word) => /^[%@$]|^[!#]\d/.test(text);
export const startsFunction = (line: string) => /^\s*define\b/.test(line);
export const endsFunction = (line: string) => /^\s*}\s*(;.*)?$/.test(line);

/** The first and last line of the function around a line, looking no further than the bounds. */
export function functionAround(text: Text, line: number, top = 1, bottom = text.lines) {
  let [first, last] = [line, line];
  while (first > top && !startsFunction(text.line(first).text)) first--;
  while (last < bottom && !endsFunction(text.line(last).text)) last++;
  return [first, last] as const;
}

/** The names that these lines define: values, labels and parameters, or top-level items. */
export function* definitions(text: Text, first: number, last: number, areLocal: boolean) {
  let [from, isInHeader] = [text.line(first).from, false];
  for (const line of text.iterLines(first, last + 1)) {
    isInHeader ||= areLocal && startsFunction(line);
    if (isInHeader) {
      yield* wordsOf({ from, text: line }).filter(
        (word) => word.text.startsWith("%") && isParameter(line, word.from - from, word.to - from),
      );
      isInHeader = !/{\s*(;.*)?$/.test(line);
    } else if (areLocal ? LOCAL.test(line) : TOP_LEVEL.test(line)) {
      const words = wordsOf({ from, text: line.slice(0, MAX_LINE_LENGTH) }).filter(isName);
      const isFunction = /^\s*de\w+ /.test(line);
      yield* words.filter((word) => !isFunction || word.text.startsWith("@")).slice(0, 1);
    }
    from += line.length + 1;
  }
}

const LOCAL = /^\s*(?:%(?:"[^"]*"|\S+)\s*=|(?:"[^"]*"|[-\w$.]+):)/;
const TOP_LEVEL = /^\s*(?:[@!$]|define |declare |attributes |%.*= type\b)/;

/** A parameter's name follows its type or an attribute. A named type follows neither. */
function isParameter(line: string, from: number, to: number): boolean {
  return /^\s*[,)]/.test(line.slice(to)) && /[^\s,(]\s*$/.test(line.slice(0, from));
}

export function definitionOf(text: Text, name: Word): Word | undefined {
  const find = (words: Iterable<Word>) => {
    for (const word of words) if (word.text === name.text) return word;
    return undefined;
  };
  const around = () => functionAround(text, text.lineAt(name.from).number);
  const local = name.text.startsWith("%") ? find(definitions(text, ...around(), true)) : undefined;
  return local ?? find(definitions(text, 1, text.lines, false));
}
