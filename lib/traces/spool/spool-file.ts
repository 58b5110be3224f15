import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { dataFolder } from '../../runtime/paths';
import { newTraceId } from '../events';
import type { TracePiece } from '../parcels';

// Each line is a JSON list of masked pieces. A newer Loupe takes in an older one's spool, so that must not change.
const SPOOL_NAME = /^(\d+)-\w+\.v1\.jsonl$/;

export interface SpoolPlace {
  start: number;
  length: number;
}

function spoolFolder(): string {
  return join(dataFolder(), 'spool');
}

export function listSpools(): Array<{ path: string; writerPid: number }> {
  const folder = spoolFolder();
  return (existsSync(folder) ? readdirSync(folder) : []).flatMap((name) => {
    const pid = SPOOL_NAME.exec(name)?.[1];
    return pid ? [{ path: join(folder, name), writerPid: Number(pid) }] : [];
  });
}

/** Where one writer's events wait while the store cannot take them. It exists only while some do. */
export class SpoolFile {
  #open: { path: string; file: number } | undefined;
  #end = 0;

  /** What a failed write leaves behind is overwritten by the next. */
  append(pieces: TracePiece[]): SpoolPlace {
    const { file } = (this.#open ??= this.#create());
    const line = Buffer.from(`${JSON.stringify(pieces)}\n`);
    const start = this.#end;
    for (let written = 0; written < line.length;)
      written += writeSync(file, line, written, line.length - written, start + written);
    this.#end += line.length;
    return { start, length: line.length };
  }

  read({ start, length }: SpoolPlace): TracePiece[] {
    const line = Buffer.alloc(length);
    if (this.#open) readSync(this.#open.file, line, 0, length, start);
    return JSON.parse(line.toString());
  }

  remove(): void {
    if (!this.#open) return;
    const { path, file } = this.#open;
    this.#open = undefined;
    this.#end = 0;
    closeSync(file);
    rmSync(path, { force: true });
  }

  #create(): { path: string; file: number } {
    mkdirSync(spoolFolder(), { recursive: true, mode: 0o700 });
    const path = join(spoolFolder(), `${process.pid}-${newTraceId()}.v1.jsonl`);
    return { path, file: openSync(path, 'wx+', 0o600) };
  }
}
