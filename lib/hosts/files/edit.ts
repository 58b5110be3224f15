import { LoupeError } from '../../errors';
import type { JsonValue } from '../../json/value';
import { ConfigFile } from './config-file';
import { type KeyPath, type Outline, piecesOf, reach } from './outline';
import { nestUnder, printAssignment, printInline, printKey } from './print';

// Edits splice the text, so that comments, order, quoting and line ends outside them stay as they are.

export type Edit =
  | { set: KeyPath; value: JsonValue }
  | { remove: KeyPath }
  | { prepend: KeyPath; items: JsonValue[] }
  | { append: KeyPath; items: JsonValue[] };

type Source = Pick<ConfigFile, 'path' | 'format' | 'text'>;

const SPACE_THEN_COMMA = /(?:\s|\/\/.*$|#.*$|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/my;
const COMMENT_TO_LINE_END = /[ \t]*(?:(?:\/\/|#).*|\/\*.*?\*\/[ \t]*)?(?=\r?\n|$)/y;

function splice(text: string, start: number, end: number, inserted = ''): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

function endOfMatch(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** The line break and indentation before a value that starts its line. */
function leadOf(text: string, node: Outline): string | undefined {
  const lineStart = text.lastIndexOf('\n', node.start) + 1;
  const indent = text.slice(lineStart, node.start);
  if (lineStart === 0 || !/^[ \t]*$/.test(indent)) return undefined;
  return (text[lineStart - 2] === '\r' ? '\r\n' : '\n') + indent;
}

/** JSON that starts a line is spread over lines, like the file around it; all else stays on one. */
function print({ format, text }: Source, value: JsonValue, lead: string | undefined): string {
  if (format !== 'json' || lead === undefined) return printInline(format, value);
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  return JSON.stringify(value, null, indent).replaceAll('\n', lead);
}

function addLast(file: Source, container: Outline, printItem: (lead?: string) => string): string {
  const { text } = file;
  const last = container.children.at(-1);
  if (!last) {
    const inside = container.valueStart + 1;
    const isRoot = container.key.length === 0;
    const outer = isRoot ? lineEndOf(text) : leadOf(text, container);
    if (outer === undefined || file.format !== 'json') return splice(text, inside, inside, printItem());
    const lead = outer + (/^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ');
    const isBare = inside === container.end - 1;
    return splice(text, inside, inside, lead + printItem(lead) + (isBare ? outer : ''));
  }
  const lead = leadOf(text, last);
  const added = (lead ?? ' ') + printItem(lead);
  const afterComma = endOfMatch(SPACE_THEN_COMMA, text, last.end);
  const anchor = afterComma ?? last.end;
  // A comment at the end of a line stays with the value that it is about.
  const at = (lead && endOfMatch(COMMENT_TO_LINE_END, text, anchor)) || anchor;
  if (afterComma) return splice(text, at, at, `${added},`);
  return splice(splice(text, at, at, added), last.end, last.end, ',');
}

function addToTable({ text }: Source, table: Outline, key: KeyPath, value: JsonValue): string {
  const lineEnd = lineEndOf(text);
  const printed = printInline('toml', value);
  const assignments = table.children.filter((child) => child.kind !== 'table');
  const isRoot = table.key.length === 0;
  const anchor =
    assignments.findLast((child) => !isRoot || child.key[0] === key[0]) ?? (isRoot ? undefined : table);
  if (anchor) {
    const at = endOfMatch(COMMENT_TO_LINE_END, text, anchor.end) ?? anchor.end;
    return splice(text, at, at, (leadOf(text, anchor) ?? lineEnd) + printAssignment('toml', key, printed));
  }
  const header = `[${printKey('toml', key.slice(0, -1))}]`;
  const gap = text === '' ? '' : lineEnd.repeat(text.endsWith('\n') ? 1 : 2);
  return [text + gap + header, printAssignment('toml', key.slice(-1), printed), ''].join(lineEnd);
}

function cannotEdit(file: Source, path: KeyPath): LoupeError {
  return new LoupeError(
    'invalid-input',
    `Cannot change ${path.length > 0 ? `"${path.join('.')}" in ` : ''}${file.path}: it does not have the expected form.`,
    'See `mcp-loupe hosts check`, or make the change by hand.',
  );
}

function set(file: Source, root: Outline, path: KeyPath, value: JsonValue): string {
  const { node, rest } = reach(root, path);
  if (rest.length === 0)
    return splice(file.text, node.valueStart, node.end, print(file, value, leadOf(file.text, node)));
  if (node.kind === 'table') return addToTable(file, node, rest, value);
  if (node.kind !== 'map') throw cannotEdit(file, path);
  const keySteps = file.format === 'toml' ? rest.length : 1;
  const nested = nestUnder(rest.slice(keySteps), value);
  return addLast(file, node, (lead) =>
    printAssignment(file.format, rest.slice(0, keySteps), print(file, nested, lead)),
  );
}

function removePiece(text: string, node: Outline, parent: Outline): string {
  const around = text.slice(parent.valueStart + 1, node.start) + text.slice(node.end, parent.end - 1);
  if (parent.kind !== 'table' && /^[\s,]*$/.test(around))
    return splice(text, parent.valueStart + 1, parent.end - 1);

  const lead = leadOf(text, node);
  const afterComma = parent.kind === 'table' ? undefined : endOfMatch(SPACE_THEN_COMMA, text, node.end);
  const withoutComma = afterComma ? splice(text, afterComma - 1, afterComma) : text;
  // A line that keeps a comment or another value also keeps its line break.
  const emptiesLine =
    lead !== undefined && /^[ \t]*(\r?\n|$)/.test(withoutComma.slice(node.end, node.end + 80));
  const start = emptiesLine ? node.start - lead.length : node.start;
  const gapAfter = afterComma === node.end + 1 && !emptiesLine && text[afterComma] === ' ' ? 1 : 0;
  const removed = splice(withoutComma, start, node.end + gapAfter);

  const previous = parent.children[parent.children.indexOf(node) - 1];
  if (parent.kind === 'table' || afterComma || !previous) return removed;
  const afterLastComma = endOfMatch(SPACE_THEN_COMMA, removed, previous.end) ?? previous.end;
  const gapBefore = text.slice(afterLastComma, start) === ' ' ? 1 : 0;
  return splice(removed, afterLastComma - 1, afterLastComma + gapBefore);
}

function remove(file: ConfigFile, root: Outline, path: KeyPath): ConfigFile {
  const pieces = piecesOf(root, path);
  const piece = pieces.at(-1);
  if (!piece) return file;
  const edited = new ConfigFile(file.path, removePiece(file.text, piece.node, piece.parent));
  return pieces.length > 1 ? applyEdit(edited, { remove: path }) : edited;
}

function addItems(
  file: ConfigFile,
  root: Outline,
  path: KeyPath,
  items: JsonValue[],
  atStart: boolean,
): string {
  const { node, rest } = reach(root, path);
  if (rest.length > 0) return set(file, root, path, items);
  if (node.kind !== 'list') throw cannotEdit(file, path);
  if (items.length === 0) return file.text;
  const printAll = (lead?: string): string =>
    items.map((item) => printInline(file.format, item)).join(`,${lead ?? ' '}`);
  const [first] = node.children;
  if (!atStart || !first) return addLast(file, node, printAll);
  const lead = leadOf(file.text, first);
  return splice(file.text, first.start, first.start, `${printAll(lead)},${lead ?? ' '}`);
}

function applyEdit(file: ConfigFile, edit: Edit): ConfigFile {
  const root = file.outline;
  if (!root || file.isBroken) throw cannotEdit(file, []);
  if ('remove' in edit) return remove(file, root, edit.remove);
  if ('set' in edit) return new ConfigFile(file.path, set(file, root, edit.set, edit.value));
  const path = 'prepend' in edit ? edit.prepend : edit.append;
  return new ConfigFile(file.path, addItems(file, root, path, edit.items, 'prepend' in edit));
}

/**
 * Sets many TOML keys from one parse, last place first so that the earlier offsets stay true.
 * Undefined unless each edit replaces a value, or adds a line to a table that has a header.
 */
function setAllInTables(file: ConfigFile, edits: Edit[]): ConfigFile | undefined {
  const root = file.outline;
  if (!root || file.format !== 'toml') return undefined;
  const places = edits.flatMap((edit) => {
    if (!('set' in edit)) return [];
    const { node, rest } = reach(root, edit.set);
    if (rest.length === 0) return node.kind === 'table' ? [] : [{ edit, offset: node.valueStart }];
    return node.kind === 'table' && node !== root ? [{ edit, offset: node.end }] : [];
  });
  if (places.length < edits.length) return undefined;
  let { text } = file;
  for (const { edit } of places.sort((a, b) => a.offset - b.offset).reverse())
    text = set({ path: file.path, format: file.format, text }, root, edit.set, edit.value);
  return new ConfigFile(file.path, text);
}

/** The file after the edits. It is parsed again, so a result that no longer reads is refused. */
export function editConfig(file: ConfigFile, edits: Edit[]): ConfigFile {
  const edited = setAllInTables(file, edits) ?? edits.reduce(applyEdit, file);
  if (edited.isBroken) throw cannotEdit(file, []);
  return edited;
}
