// Cells as spreadsheets put them on the clipboard: tabs between them, and a line for each row.

/**
 * Most spreadsheets quote a cell only if it has a tab or a line break, and some also if it has a quote. So `"gold"` is a
 * cell with its quotes, as FEEL needs them, which a reader of CSV would take off.
 */
const CELL = /(?:"((?:[^"]|"")*)"(?=\t|\n|$)|[^\t\n]*)(\t|\n|$)/y;
const NEEDED_QUOTES = /[\t\n"]/;

/** What a spreadsheet would take for a formula, after any apostrophes that were put before it. */
const FORMULA = /^'*\s*[=+\-@]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?$/;

export function readCells(clipboard: string): string[][] {
  const text = clipboard
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/\n$/, "");
  const rows: string[][] = [[]];
  for (CELL.lastIndex = 0; ;) {
    const [whole = "", quoted = "", end = ""] = CELL.exec(text) ?? [];
    const cell = NEEDED_QUOTES.test(quoted) ? quoted.replaceAll('""', '"') : whole.slice(0, whole.length - end.length);
    rows.at(-1)?.push(cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell);
    if (end === "") return rows;
    if (end === "\n") rows.push([]);
  }
}

export function writeCells(rows: string[][]): string {
  const written = (cell: string) => {
    const text = FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
    return NEEDED_QUOTES.test(text) || text.includes("\r") ? `"${text.replaceAll('"', '""')}"` : text;
  };
  return rows.map((row) => row.map(written).join("\t") + "\n").join("");
}
