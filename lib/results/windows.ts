import { type Folds, isContainer, type JsonRow, JsonRows } from '../json/rows';
import { rowStarts, rowText } from '../text-rows';
import type { Answer, Outline } from './answer';

export const WINDOW_ROWS = 200;

export interface WindowRequest {
  /** The payload. */
  pointer: string;
  /** Present for a tree, absent for plain text. */
  folds?: Folds;
  start: number;
  /** A tree's pointer or a text's character, whose row is wanted. */
  reveal?: string | number;
}

export interface RowWindow {
  /** Of the whole payload. */
  count: number;
  start: number;
  rows: Array<JsonRow | string>;
  revealed?: number;
}

interface Layout {
  count: number;
  at(index: number): JsonRow | string | undefined;
  indexOf(place: string | number): number;
}

const KEPT_LAYOUTS = 8;

function textLayout(text: string): Layout {
  const starts = rowStarts(text);
  return {
    count: starts.length - 1,
    at: (row) => rowText(text, starts, row),
    indexOf: (offset) => starts.findLastIndex((start) => start <= Number(offset)),
  };
}

/** Cuts an answer's payloads into windows of rows. The last few layouts are kept, so that scrolling costs nothing. */
export class Windows {
  readonly #layouts = new Map<string, Layout>();

  constructor(private readonly answer: Answer) {}

  read({ pointer, folds, start, reveal }: WindowRequest): RowWindow {
    const layout = this.#layoutOf(pointer, folds);
    const length = Math.max(0, Math.min(WINDOW_ROWS, layout.count - start));
    const rows = Array.from({ length }, (_, offset) => layout.at(start + offset) ?? '');
    return {
      count: layout.count,
      start,
      rows,
      revealed: reveal === undefined ? undefined : layout.indexOf(reveal),
    };
  }

  /** The answer's outline, with the first rows of a first text that is too long to travel whole. */
  outline(bytes: number): Outline {
    const outline = this.answer.outline(bytes);
    const [first] = outline.blocks;
    if (first?.kind === 'text' && first.text === undefined)
      first.firstWindow = this.read({
        pointer: first.pointer,
        folds: first.form === 'json' ? {} : undefined,
        start: 0,
      });
    return outline;
  }

  #layoutOf(pointer: string, folds: Folds | undefined): Layout {
    const key = JSON.stringify([pointer, folds]);
    let layout = this.#layouts.get(key);
    if (!layout) {
      if (this.#layouts.size >= KEPT_LAYOUTS) this.#layouts.clear();
      const json = folds && this.answer.jsonAt(pointer);
      layout =
        folds && isContainer(json) ? new JsonRows(json, folds) : textLayout(this.answer.textAt(pointer));
      this.#layouts.set(key, layout);
    }
    return layout;
  }
}
