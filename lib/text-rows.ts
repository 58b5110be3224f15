const MAX_ROW_LENGTH = 160;

/** Where each row starts, then the text's length. A long line takes several rows. */
export function rowStarts(text: string, maxLength = MAX_ROW_LENGTH): number[] {
  const starts = [];
  for (let start = 0, lineEnd = 0; start < text.length;) {
    starts.push(start);
    if (lineEnd <= start) lineEnd = text.indexOf('\n', start) + 1 || text.length;
    const cut = start + maxLength;
    const splitsPair = (text.codePointAt(cut - 1) ?? 0) > 0xffff;
    start = Math.min(lineEnd, splitsPair ? cut + 1 : cut);
  }
  starts.push(text.length);
  return starts;
}

export function rowText(text: string, starts: number[], row: number): string {
  return text.slice(starts[row], starts[row + 1]).replace(/\r?\n$/, '');
}
